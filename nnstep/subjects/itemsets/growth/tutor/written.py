"""Orders, bases, patterns and trees, as students and books write them.

Their notations overlap: {f:2, c:2} is one path in the paper, and two on many slides. So each function gives every
reading that an answer has, the likeliest first, and the marker takes the one that is kindest.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from typing import TypeAlias

from nnstep.subjects.itemsets.fp_growth import Path
from nnstep.subjects.itemsets.growth.tutor.tokens import Token

Entries: TypeAlias = list[tuple[Path, int | None]]
"""Paths or sets, each with its count if it has one."""

LONGEST_PATH = 200
"""A longer one is cut just past this length, and so is no reading."""
_ENDS = ("open", "close", "stop", "line")


def _chains(tokens: Sequence[Token], ends: Collection[str]) -> list[list[tuple[int, int | None]]]:
    """The runs of items between these marks. A count belongs to the item before it, even across a bracket."""
    chains, is_over = list[list[tuple[int, int | None]]](), True
    for kind, value, _ in tokens:
        if kind == "item":
            chains += [[]] if is_over else []
            chains[-1].append((value, None))
        elif kind == "count" and chains and chains[-1][-1][1] is None:
            chains[-1][-1] = chains[-1][-1][0], value
        is_over = kind in ends or (is_over and kind != "item")
    return chains


def sequence(tokens: Sequence[Token]) -> list[tuple[int, int | None]]:
    """The items of `f, c, a`, `f:4 c:4` or `{{f: 4}, {c: 4}}`, each with its count if it has one."""
    return [entry for chain in _chains(tokens, ()) for entry in chain]


def sets(tokens: Sequence[Token]) -> Iterator[Entries]:
    """From `{f, c}: 2, {c}: 1`, `{f, c: 2}, {c: 1}`, `fc:2, c:1` or `fc, fc, c`; or from `(f:2, c:2), (c:1)`."""
    for ends in ((*_ENDS, "count"), (*_ENDS, "count", "comma"), _ENDS, (*_ENDS, "comma")):
        chains = _chains(tokens, ends)
        if all(len({count for _, count in chain} - {None}) < 2 for chain in chains):
            yield [(tuple(item for item, _ in chain), chain[-1][1]) for chain in chains]


def trees(tokens: Sequence[Token]) -> Iterator[Entries]:
    """Each node by its path. From `f:4 → c:3; c:1`, `⟨f:4, c:3⟩, ⟨c:1⟩`, `f:4(c:3, b:1)`, or an indented outline."""
    for ends in (_ENDS, (*_ENDS, "comma")):
        chains = _chains(tokens, ends)
        paths = [tuple(item for item, _ in chain[: LONGEST_PATH + 1]) for chain in chains]
        yield [
            (path[:n], count)
            for path, chain in zip(paths, chains, strict=True)
            for n, (_, count) in enumerate(chain, 1)
        ]
    counts = [count for _, count in sequence(tokens)]
    for paths in (list(_nested(tokens)), *(list(_outlined(tokens, is_moved)) for is_moved in (False, True))):
        yield list(zip(paths, counts, strict=True))


def _nested(tokens: Sequence[Token]) -> Iterator[Path]:
    """A node's children stand in brackets after it."""
    parents: list[Path] = [()]
    path: Path = ()
    for kind, value, _ in tokens:
        if kind == "item":
            yield (path := (*path[:LONGEST_PATH], value))
        elif kind == "open":
            parents.append(path)
        elif kind != "count":
            del parents[len(parents) - (kind == "close") or 1 :]
            path = parents[-1]


def _outlined(tokens: Sequence[Token], is_moved: bool) -> Iterator[Path]:
    """A node's parent is the last node to its left. The first line may have lost its indent, with its label."""
    first = next(place for place, token in enumerate(tokens) if token.kind == "line")
    indent = min((token.column for token in tokens[first:] if token.kind == "item"), default=0) if is_moved else 0
    above: list[tuple[int, int]] = []
    for place, (kind, value, column) in enumerate(tokens):
        if kind == "item":
            column += indent if place < first else 0
            above = [*(node for node in above[:LONGEST_PATH] if node[0] < column), (column, value)]
            yield tuple(item for _, item in above)
