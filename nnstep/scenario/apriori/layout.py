"""Which layout a file of baskets has. Where there is any doubt, the user is asked."""

from __future__ import annotations

from nnstep.core.problem import Fault, Problem, quoted
from nnstep.core.text import say
from nnstep.scenario.apriori.doubts import HEADING
from nnstep.scenario.apriori.lines import LABEL
from nnstep.scenario.tables import SAMPLE, Table

FLAGS = dict.fromkeys(("1", "1.0", "t", "true", "y", "yes", "x", "是", "√", "✓"), True) | dict.fromkeys(
    ("0", "0.0", "f", "false", "n", "no", "", "?", "否", "×"), False
)
_PLAIN_FLAGS = {"1", "0", "1.0", "0.0", "true", "false", ""}
"""A file of yes and no could as well be records."""


def guess_layout(table: Table) -> str:
    """The layout, where the file can have only one."""
    if table.declared or table.path.suffix.lower() == ".dat":
        return "records" if table.declared else "baskets"
    if labelled(table.rows):
        return "baskets"
    headed = table.headed()
    header, *body = headed.rows
    widths = {len(row) - row.count("") for row in headed.rows}
    marks = {cell.lower() for row in body[:SAMPLE] for cell in row[1:]}
    if marks - {""} and marks <= _PLAIN_FLAGS and _has_headings(headed):
        return "flags"
    ragged = len(widths) > 1 and not _has_headings(headed)
    if (ragged or widths == {1} or not body) and not all(map(HEADING.fullmatch, table.rows[0])):
        return "baskets"
    cause = say(
        "This file can be read in more than one way. It begins {row}.",
        "这个文件有不止一种读法。它的开头是 {row}。",
        row=quoted(", ".join(filter(None, header))),
    )
    remedy = say(
        "Give its `layout` (--set layout=…): `baskets`, one a row, with `header: true` or the `id` column if "
        "it has them; `pairs`, a row for each item sold, with the columns `id` and `item`; `flags`, a 0/1 "
        "column an item; or `records`, where a cell is column=value.",
        "请指明 `layout`（--set layout=…）：`baskets` 每行一个事务，有表头时加 `header: true`，"
        "有编号列时用 `id` 指定；`pairs` 每行一件商品，用 `id` 和 `item` 指定列；"
        "`flags` 每个项一列 0/1；`records` 每个单元格是“列名=值”。",
    )
    raise Problem(Fault(cause, remedy, file=str(table.path), line=headed.lines[0]))


def _has_headings(table: Table) -> bool:
    """Whether the first row spans the table, and most of its cells never come again."""
    header, *body = table.rows
    names = set(header) - {""}
    reach = max(i for i, cell in enumerate(header) if cell) + 1
    if not body or reach < 2 or any(any(row[reach:]) for row in body):
        return False
    return 2 * len(names.difference(*body)) > len(names)


def labelled(rows: list[list[str]]) -> bool:
    """Whether most rows begin with an id and a colon."""
    top = rows[:SAMPLE]
    return 2 * sum(bool(LABEL.match(row[0])) for row in top) > len(top)
