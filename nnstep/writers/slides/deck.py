"""An empty 16:9 presentation, and text in it. Lengths are in points."""

from __future__ import annotations

from copy import deepcopy
from typing import Any

import pptx
from lxml import etree  # type: ignore[import-untyped]
from pptx.enum.text import MSO_ANCHOR
from pptx.opc.constants import RELATIONSHIP_TYPE
from pptx.oxml.ns import qn
from pptx.util import Length, Pt

from nnstep.core.text import Joined, Phrase
from nnstep.writers.office import ACCENT
from nnstep.writers.slides.text import LEADING, fill, lines_of, paragraph
from nnstep.writers.typeset.breaks import unwrapped
from nnstep.writers.typeset.ruler import BOLD, Ruler

WIDTH, HEIGHT = 960, 540
LEFT, TOP, BOTTOM = 32, 72, 512
ROOM_WIDTH, ROOM_HEIGHT = WIDTH - 2 * LEFT, BOTTOM - TOP
"""Below the title and above the slide's number."""
TITLE_TOP, TITLE_HEIGHT = 12, 56
LEAST_SIZE = 16
"""No text is set smaller, so that it can be read from the back of a room."""
COVER_SIZE, TITLE_SIZE, HEADING_SIZE, ASIDE_SIZE = 40, 28, 24, 22
SUBTITLE = 320
"""Where the text under the cover's title begins."""
COVER, TITLED = 0, 1
"""The layouts that are kept."""
FACES = {"latin": "Arial", "ea": "Microsoft YaHei"}


def frame(left: float, top: float, width: float, height: float) -> tuple[Length, Length, Length, Length]:
    return Pt(left), Pt(top), Pt(width), Pt(height)


def new_deck() -> Any:
    """python-pptx's own template, widened, with two layouts and our fonts in its theme."""
    deck: Any = pptx.Presentation()
    deck.slide_width, deck.slide_height = Pt(WIDTH), Pt(HEIGHT)
    del deck.element.sldSz.attrib["type"]
    for layout in list(deck.slide_layouts):
        if layout.name not in ("Title Slide", "Title Only"):
            deck.slide_layouts.remove(layout)
    master = deck.slide_master
    places = [
        (LEFT, TITLE_TOP, ROOM_WIDTH, TITLE_HEIGHT),
        (LEFT, TOP, ROOM_WIDTH, ROOM_HEIGHT),
        *((LEFT + third * ROOM_WIDTH / 3, BOTTOM + 2, ROOM_WIDTH / 3, 22) for third in range(3)),
        (LEFT, SUBTITLE - 210, ROOM_WIDTH, 200),
        (LEFT, SUBTITLE, ROOM_WIDTH, 60),
    ]
    shapes = [*master.placeholders, *list(deck.slide_layouts[COVER].placeholders)[:2]]
    for shape, place in zip(shapes, places, strict=True):
        shape.left, shape.top, shape.width, shape.height = frame(*place)
    shapes[0].text_frame.margin_left = shapes[0].text_frame.margin_right = 0
    shapes[-2].text_frame.vertical_anchor = MSO_ANCHOR.BOTTOM
    style = master.element.find(f".//{qn('p:titleStyle')}")[0]
    style.set("algn", "l")
    style.find(qn("a:defRPr")).set("b", "1")
    style.find(f".//{qn('a:schemeClr')}").set("val", "tx2")
    _set_theme(master.part.part_related_by(RELATIONSHIP_TYPE.THEME))
    return deck


def _set_theme(part: Any) -> None:
    theme = etree.fromstring(part.blob)
    theme.find(f".//{qn('a:dk2')}")[0].set("val", ACCENT)
    for script, face in FACES.items():
        for font in theme.iter(qn(f"a:{script}")):
            font.set("typeface", face)
    for font in theme.iter(qn("a:font")):
        if font.get("script") == "Hans":
            font.set("typeface", FACES["ea"])
    part.blob = etree.tostring(theme, xml_declaration=True, encoding="UTF-8", standalone=True)


def add_cover(deck: Any, title: Phrase, ruler: Ruler) -> Any:
    return _add(deck, COVER, _title(title, ruler, COVER_SIZE, 190))


def add_slide(deck: Any, title: Phrase, aside: Phrase, ruler: Ruler) -> Any:
    """A numbered slide. An aside stands to the right of the title, and must fit there."""
    slide = _add(deck, TITLED, _title(title, ruler, TITLE_SIZE, TITLE_HEIGHT - 6))
    heading = slide.shapes.title
    number = deepcopy(list(slide.slide_layout.placeholders)[-1].element)
    number.find(f".//{qn('p:cNvPr')}").set("id", str(heading.shape_id + 1))
    heading.element.addnext(number)
    if aside:
        width, height = ASIDE_SIZE * (ruler.width(aside) + 1), ASIDE_SIZE * LEADING
        heading.left, heading.top, heading.width, heading.height = frame(
            LEFT, TITLE_TOP, ROOM_WIDTH - width, TITLE_HEIGHT
        )
        place = LEFT + ROOM_WIDTH - width, TITLE_TOP + (TITLE_HEIGHT - height) / 2, width, height
        add_text(slide, place, paragraph([aside], ruler.language, ASIDE_SIZE, side="r"))
    return slide


def fits_beside_title(title: Phrase, aside: Phrase, ruler: Ruler) -> bool:
    """Whether both fit on one line, with room left for a count of slides after the title."""
    counted = Joined((title, " (00/00)"))
    return (
        bool(title) and TITLE_SIZE * BOLD * ruler.width(counted) + ASIDE_SIZE * (ruler.width(aside) + 1) <= ROOM_WIDTH
    )


def _add(deck: Any, layout: int, title: str) -> Any:
    slide = deck.slides.add_slide(deck.slide_layouts[layout])
    for shape in list(slide.placeholders)[1:]:
        shape.element.getparent().remove(shape.element)
    fill(slide.shapes.title, title)
    return slide


def _title(title: Phrase, ruler: Ruler, largest: int, height: float) -> str:
    """A title as large as will fit. One that is too long even for the least size is cut short."""
    for size in range(largest, LEAST_SIZE - 1, -2):
        lines, most = lines_of(title, ruler, ROOM_WIDTH / size / BOLD - 1), int(height / size / LEADING)
        if len(lines) <= most:
            return paragraph([title], ruler.language, size)
    return paragraph([Joined((unwrapped(lines[:most]), "…"))], ruler.language, LEAST_SIZE)


def add_text(slide: Any, place: tuple[float, float, float, float], paragraphs: str) -> None:
    box = slide.shapes.add_textbox(*frame(*place))
    box.text_frame.word_wrap = True
    fill_to_edges(box, paragraphs)


def fill_to_edges(shape: Any, paragraphs: str) -> None:
    text = shape.text_frame
    text.margin_left = text.margin_right = text.margin_top = text.margin_bottom = 0
    fill(shape, paragraphs)
