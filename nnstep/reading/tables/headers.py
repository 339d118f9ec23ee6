"""Which rows of a table are data: not its title, headings, comments or totals. The file alone decides."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Sequence
from itertools import chain, islice, takewhile

from nnstep.core.numbers import read_number
from nnstep.core.text import join, say
from nnstep.reading.tables.table import FLAGS, MISSING, Table, reach, read_as_missing, shown

SAMPLE = 200
"""How many rows are looked at."""
MOST_TITLES = 20

ID = re.compile(
    r"(?i:(\w+[ _-])?(t?id|no\.?)|(id|student|row|order|invoice)[ _-]?(id|no|number)|number|index|row|#|unnamed: 0"
    r"|(transaction|basket|order|invoice)s?|\w*(编号|序号|学号|单号)|事务(id)?|订单)|\w*[a-z](ID|Id|No)"
)
ITEM = re.compile(
    r"((items?|products?|goods)(\(s\)|[ _]?(name|list|set|bought))?|商品(名称|列表)?|项集?)[ _]?\d*", re.I
)
NAME = re.compile(
    r"((full|student|user)[ _]?)?names?|students?|(学生)?(姓名|名字)|学生|.*名单|(class|student) list|roster", re.I
)
PART_OF_NAME = re.compile(r"(first|given|last|family)[ _]?name|surname|姓|名", re.I)
REMARK = re.compile(r"(remark|note|comment)s?|description|备注|说明", re.I)
DETAIL = re.compile(r"prices?|date|time|价格|单价|日期|时间", re.I)
TOTAL = re.compile(r"((grand |sub)?totals?|sum|average|mean|合 ?计|总 ?计|平均[分值]?|共(?= ?\d))[:： ]*(\d.*)?", re.I)
"""The words that head a column of each kind, and those that begin a row of totals."""

_NUMBER = re.compile(r"[-+−]?[\d.,]*\d[.]?([eE][-+]?\d+)?|\d+/\d+")
Rows = Sequence[list[str]]


def trim(table: Table) -> None:
    """Leave out the lines under `skip`, comments at either end, rules such as ----, and last rows of totals."""
    rows = table.rows
    start = sum(line <= table.keys.skip for line in table.lines[:1000])
    end = len(rows)
    while start < end and _is_comment(rows[start], rows[start + 1 : start + 2]):
        start += 1
    while end > start + 1 and (_is_comment(rows[end - 1], []) or _is_total(rows[end - 1], rows[start : end - 1])):
        end -= 1
    rules = [i for i in range(start, min(end, start + SAMPLE)) if _is_rule(rows[i])]
    table.leave_out([*range(start), *rules, *range(end, len(rows))])


def _is_rule(row: list[str]) -> bool:
    return any(row) and all(re.fullmatch(r"[:+]?[-=_]{3,}[-=_:+]*|", cell) for cell in row)


def _is_comment(row: list[str], below: Rows) -> bool:
    """`# …` or a Markdown fence. Headings may begin with # too, but are as wide as the row below."""
    spans = bool(below) and reach(row) == reach(below[0]) > 1
    return _is_rule(row) or (bool(re.match(r"# \S|```", " ".join(row))) and not spans)


def _is_total(row: list[str], above: Rows) -> bool:
    label, *figures = [*filter(None, row)] or [""]
    if not TOTAL.fullmatch(label) or not all(re.match(r"\W*\d", cell) for cell in figures):
        return False
    if label.lower() == "sum":  # It is a surname too, so a figure must bear it out.
        sums = (sum(read_number(cell) or 0 for r in above for cell in r[p : p + 1]) for p in range(len(row)))
        return len(above) > 2 and any(map(lambda cell, total: total and read_number(cell) == total, row, sums))
    return not any(label in other for other in above[bool(figures) :])  # A column may be headed so.


def is_heading(cell: str, *kinds: re.Pattern[str]) -> bool:
    """Whether this is a word that heads a column of one of these kinds; by default, of any."""
    return any(words.fullmatch(cell) for words in kinds or (ID, ITEM, NAME, PART_OF_NAME, REMARK, DETAIL))


def shape(cell: str) -> str:
    """What a cell has in common with its like: every number is #, T1 is T#, and a word is itself."""
    return "#" if _NUMBER.fullmatch(cell) else re.sub(r"\d+", "#", cell)


def first_wide(rows: Rows) -> int:
    """The first row that is as wide as most. Any above it are titles."""
    widths = [reach(row) for row in rows[:SAMPLE]]
    usual = max(Counter(widths).items(), key=lambda pair: (pair[0] > 1, pair[1], pair[0]))[0]
    return next(number for number, width in enumerate(widths) if width >= usual)


def headed(table: Table, *, loose: bool = False) -> Table:
    """Part the headings from the data, and empty the missing cells.

    In `loose` rows, such as baskets, a value may stand in any column and the rows differ in length.
    """
    if not table.declared:
        above, has_headings = _above_data(table, loose=loose)
        table.leave_out(range(above - has_headings))
        if has_headings:
            table.headings, table.headings_line = table.rows.pop(0), table.lines.pop(0)
            table.leave_out([number for number, row in enumerate(table.rows) if row == table.headings])
        vars(table).pop("width", None)
    if not table.rows:
        table.reject(
            None, say("There are no rows under the headings.", "表头之下没有数据。"), say("Add some.", "请填入数据。")
        )
    if (
        table.keys.missing != "keep"
        and not (table.declared and table.path)
        and (found := MISSING.intersection(chain.from_iterable(table.rows)))
    ):
        table.rows = [["" if cell in found else cell for cell in row] for row in table.rows]
        table.notes.append(join((table.file, read_as_missing(found)), say(": ", "：")))
    return table


def _above_data(table: Table, *, loose: bool) -> tuple[int, bool]:
    """How many rows stand above the data, and whether the last of them holds headings."""
    rows, given = table.rows, table.keys.header
    if given is not None and not isinstance(given, bool):
        return min(given, len(rows)), True
    start = 0 if loose else first_wide(rows)
    titles = len([*takewhile(lambda row: reach(row) == 1 and shape(row[0]) != "#", rows[:start])])
    if given is False:
        return titles, False
    named = _named_row(rows, start, loose=loose)
    start = start if named is None else named
    verdict = given or _verdict(rows, start, loose=loose)
    if verdict is False:
        return titles, False
    more = [
        *takewhile(lambda number: _verdict(rows, number, loose=loose), range(start + 1, len(rows) - 1)[:MOST_TITLES])
    ]
    if verdict and (given or not more or (named is not None and not loose)):
        return start + 1, True
    if loose:
        more = [
            *takewhile(lambda n: _verdict(rows, n, loose=True) is not False, range(start + 1, len(rows))[:MOST_TITLES])
        ]
    last = start + len(more)
    cause = say("{row} may be a heading, and no data.", "{row} 可能是标题或表头，而不是数据。", row=shown(rows[last]))
    return table.ask(
        last,
        cause,
        (say("If so", "若是"), "header", last + 1 if more else "true"),
        (say("If not", "若不是"), "header", start + 1 if verdict and not loose else "false"),
    )


def _named_row(rows: Rows, start: int, *, loose: bool) -> int | None:
    """Above the first row of data, the one with the most words such as `id` and `name`."""
    best, most = None, 1
    for number, row in enumerate(rows[:MOST_TITLES]):
        cells = [*filter(None, row)]
        words = sum(map(is_heading, cells))
        if words >= max(most, len(cells) / 2 if loose else 0) and (number >= start or len(cells) > 1):
            if _verdict(rows, number, loose=loose) is not False:
                best, most = number, words
        elif number >= start and ((best is not None and not words) or _is_like_the_rest(rows, number, loose=loose)):
            break
    return best


def _is_like_the_rest(rows: Rows, number: int, *, loose: bool) -> bool:
    like, chance = _evidence(rows, number, loose=loose)
    return like and chance > 0


def _verdict(rows: Rows, number: int, *, loose: bool) -> bool | None:
    """Whether this row holds headings. None: the file leaves a doubt."""
    row = rows[number]
    if len(row) > 2 and not loose and row == [*map(str, range(len(row)))]:  # As pandas heads unnamed columns.
        return None
    like, chance = _evidence(rows, number, loose=loose)
    if like:
        return False if chance >= 1 / 4 or loose else None
    if loose:  # A basket of rare items is no heading, however unlikely it is.
        return chance == 0 or (None if chance < 1 / 4 else False)
    return chance < 1 / 20 or (False if reach(row) == 1 and chance >= 1 / 4 else None)


def _mostly_numbered(shapes: Counter[str]) -> bool:
    return 2 * sum(count for kind, count in shapes.items() if "#" in kind) > shapes.total()


def _evidence(rows: Rows, number: int, *, loose: bool) -> tuple[bool, float]:
    """Whether any cell of a row is like the cells below it; and the chance that data would give its other cells.

    That chance is 0 for a word such as `id`, and for a word above numbers or ticks. For any other new word, it is the
    share of the cells below that are the only ones of their kind.
    """
    row = rows[number]
    if loose and any(
        not {*row}.isdisjoint(filter(None, other)) for other in islice(rows, number + 1, None) if other != row
    ):
        return True, 1
    below = [other for other in rows[number + 1 : number + SAMPLE] if loose or other != row]
    shapes = {cell: shape(cell) for cell in {*row, *chain(*below)} - MISSING if cell}
    everywhere = Counter(shapes[cell] for cell in chain(*below) if cell in shapes) if loose else None
    like, chances = False, []
    for place, cell in ((place, cell) for place, cell in enumerate(row) if cell in shapes):
        column = Counter(shapes[c] for other in below for c in other[place : place + 1] if c in shapes)
        peers = everywhere or column
        if shapes[cell] in peers or (shapes[cell] == "#" and not below):
            like = True
        elif is_heading(cell) or (_mostly_numbered(column) and not re.match(r"\W?\d", cell)):
            chances.append(0.0)
        elif not loose and column and all(kind.lower() in FLAGS for kind in column):
            chances.append(float(cell.lower() in FLAGS))
        else:
            chances.append(([*peers.values()].count(1) + 1) / (peers.total() + 1))
    return like, math.prod(chances)
