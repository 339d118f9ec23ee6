"""HTML: one offline page that steps through a lesson, and a still fragment for notebooks."""

from __future__ import annotations

from dataclasses import replace
from html import escape
from importlib.resources import files
from importlib.util import find_spec
from string import Template

from nnstep.core.text import plain, say
from nnstep.page.blocks import Handout
from nnstep.page.lesson import Lesson
from nnstep.page.pages import Pages
from nnstep.writers.html.body import Body
from nnstep.writers.html.form import FormPage
from nnstep.writers.limits import with_few_scenes

MOST_SCENES = 60

_TAGS = {"en": "en", "zh": "zh-Hans"}
_WORDS = {
    "back": say("Back", "后退"),
    "next": say("Next", "继续"),
    "finish": say("Finish this step", "完成本步"),
    "jump": say("Go to", "跳转到"),
    "whole": say("Show all", "显示全部"),
    "stepwise": say("Step through", "逐步演示"),
    "keys": say("Keys", "按键说明"),
    "next_keys": say(
        "Space, Enter, →, ↓, PageDown; a tap, or a swipe left", "空格、回车、→、↓、PageDown；轻点或向左滑动"
    ),
    "back_keys": say("←, ↑, Backspace, PageUp; a swipe right", "←、↑、退格、PageUp；向右滑动"),
    "jump_keys": say("A step's number, then Enter; Home, End", "输入步号后按回车；Home、End"),
    "previous": say("Back one step", "退回上一步"),
    "contents": say("Contents", "目录"),
    "hint": say("Press Space, or tap, to go on.", "按空格键或轻点屏幕继续。"),
    "typed": say("Step #: press Enter", "第 # 步：按回车跳转"),
    "no_step": say("Step # is not on this page", "本页没有第 # 步"),
}


def write(lesson: Lesson) -> bytes:
    handout = lesson.handout()
    body = Body(handout.language)
    scripts = [] if lesson.worksheet or isinstance(lesson.work, Pages) else ["steps.js", "controls.js"]
    styles = ["lesson.css", "page.css"]
    if lesson.form and (form := lesson.form()).groups:
        sections = FormPage(body, form).html(handout.sections)
        scripts, styles = ["answers.js"], [*styles, "answers.css"]
    else:
        sections = "\n".join(map(body.section, with_few_scenes(handout.sections, MOST_SCENES)))
    page = Template(_asset("page.html")).substitute(
        {name: escape(plain(words, handout.language)) for name, words in _WORDS.items()},
        language=_TAGS[handout.language],
        title=escape(plain(handout.title, handout.language)),
        style="".join(map(_asset, styles)),
        heading=body.element("h1", handout.title),
        given="" if lesson.worksheet else body.element("p", lesson.work.given()),
        sections=sections,
        script="".join(map(_asset, ["fit.js", *scripts])),
    )
    return page.encode()


def fragment(handout: Handout) -> str:
    """The lesson with no script, and with styles that reach nothing outside it."""
    body = Body(handout.language, figures=find_spec("matplotlib") is not None)
    sections = (body.section(replace(section, status="", scenes=tuple)) for section in handout.sections)
    # The last two classes stop a notebook from taking a user's dollars for maths.
    opening = f'<div class="nnstep tex2jax_ignore mathjax_ignore" lang="{_TAGS[handout.language]}">'
    style = f"<style>\n{_asset('lesson.css')}</style>"
    title = body.element("h1", handout.title) if handout.title else ""
    return "\n".join([opening, style, title, *sections, "</div>"])


def _asset(name: str) -> str:
    return (files(__name__) / name).read_text(encoding="utf-8")
