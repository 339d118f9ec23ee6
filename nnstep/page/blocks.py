"""Sections, and the notes, equations and tables in them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import field
from typing import Literal, TypeAlias

from nnstep.core.maths import Array, Maths, Sign, Word, chain
from nnstep.core.quick import unchanging
from nnstep.core.text import Language, Phrase
from nnstep.page.figures import Figure, Scene, Tone
from nnstep.terms.term import Quantity

Kind: TypeAlias = Literal["label", "text", "number", "formula", "working", "value", "verdict"]
"""What a column holds. `number` and `value` are set flush right.

A presenter holds back `value` and `verdict` for one more press; a worksheet blanks `working` too.
"""


@unchanging
class Column:
    heading: Phrase
    kind: Kind = "text"
    reveals: bool = False
    """Whether it repeats earlier answers, so that a worksheet blanks it too."""
    name: str = ""
    """By which a row gives this column a tone of its own."""


@unchanging
class Row:
    cells: Sequence[Phrase]
    values: Sequence[Quantity] = ()
    """What the row works out: one for each `value` column, in order."""
    tone: Tone = "plain"
    """Colours the `value` and `verdict` cells. It is never the only mark: the cells say the same."""
    about: str = ""
    """What `why` should explain for this row, if that is not its last value: an itemset or a rule."""
    tones: Mapping[str, Tone] = field(default_factory=dict)
    """The tones that differ from the row's, by their column's name."""
    asks: Mapping[int, str] = field(default_factory=dict)
    """On a worksheet, the id of the answer that belongs in a cell, by the cell's place."""


@unchanging
class Table:
    columns: Sequence[Column]
    rows: Sequence[Row]
    title: Phrase = ""
    reveals: bool = False
    """Whether its very rows give an answer away, so that a worksheet leaves it out."""


@unchanging
class Note:
    """A short paragraph."""

    text: Phrase
    tone: Tone = "plain"
    reveals: bool = False
    hint: Phrase = ""
    """A further sentence that names a key or an option. Only the lesson's author sees it."""
    is_title: bool = False
    """Whether it heads the equations after it, and so is set as a table's title is, on their page."""


@unchanging
class Equation:
    """Maths on a line of its own. It may hold matrices."""

    maths: Maths
    reveals: bool = False
    values: Sequence[Quantity] = ()
    """What it works out, if it is a line of working: the cells of its last part, which a presenter holds back."""
    about: str = ""
    """The id of those values together."""

    @property
    def held(self) -> Maths:
        """A line of working with ? for each number of its answer."""
        parts = chain(self.maths).parts
        last = max(place for place, part in enumerate(parts) if part in (Sign("="), Sign("≈")))
        answer, unknown = parts[last + 1], Word("?")
        if isinstance(answer, Array):
            return chain(*parts[:last], "=", Array(tuple((unknown,) * len(row) for row in answer.rows)))
        return chain(*parts[:last], "=", unknown)


Block: TypeAlias = Table | Note | Equation | Figure


@unchanging
class Section:
    """A part of a lesson: its opening, one step, its result."""

    heading: Phrase
    blocks: Sequence[Block]
    aside: Phrase = ""
    """What stands beside the heading, such as the step's sample."""
    step: int | None = None
    status: Phrase = ""
    """The state as the step begins, such as the weights, which a presenter keeps on screen."""
    for_author: Sequence[Block] = ()
    """What the lesson's author sees in place of `blocks`, if that differs. Only this may name a key."""
    scenes: Callable[[], Sequence[Scene]] = tuple
    """Makes what stands beside the working, the most telling first. A printed lesson never calls it."""
    for_question: Sequence[Block] = ()
    """What an exam question states of it: given values and conventions, and no formula."""
    title: Phrase = ""
    """If it has one, it begins a document of its own on a fresh sheet, as each paper does in a file for the class."""


@unchanging
class Handout:
    """What a writer is given. The sections may be produced as they are read, and only once."""

    title: Phrase
    language: Language
    sections: Iterable[Section]
