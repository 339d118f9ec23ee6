"""PowerPoint slides: editable text in large type, with the step's figure beside its working."""

from __future__ import annotations

from nnstep.page.blocks import Note
from nnstep.page.lesson import Lesson
from nnstep.writers.limits import whole_handout, with_few_scenes
from nnstep.writers.office import saved
from nnstep.writers.slides.deck import BOTTOM, SUBTITLE, TOP, add_cover, add_slide, new_deck
from nnstep.writers.slides.frames import frames_of
from nnstep.writers.slides.pages import Page, draw_down, pages_of, sharing
from nnstep.writers.slides.text import arial
from nnstep.writers.typeset.ruler import Ruler

MOST_ROWS = 5_000
MOST_SCENES = 30


def write(lesson: Lesson) -> bytes:
    handout = whole_handout(lesson, MOST_ROWS)
    ruler = Ruler(handout.language, arial, stacked=False)
    deck = new_deck()
    cover = add_cover(deck, handout.title, ruler)
    waiting: list[Page] = []

    def add_waiting() -> None:
        if len(deck.slides) == 1 and waiting and _suits_cover(waiting[0]):
            waiting.pop(0).draw(cover, SUBTITLE)
        for shared in sharing(waiting):
            draw_down(shared, add_slide(deck, shared[0].title(handout.title), shared[0].aside, ruler), TOP)
        waiting.clear()

    for section in with_few_scenes(handout.sections, MOST_SCENES):
        frames, rest = frames_of(section, ruler)
        for frame in frames:
            add_waiting()
            frame.draw(add_slide(deck, frame.title, "", ruler))
        waiting += pages_of(rest, ruler) if rest.blocks or not frames else []
    add_waiting()
    return saved(deck, handout)


def _suits_cover(page: Page) -> bool:
    """Whether this is a short preface."""
    is_preface = not page.section.heading and all(isinstance(block, Note) for block in page.section.blocks)
    return is_preface and page.count == 1 and page.height <= BOTTOM - SUBTITLE
