"""Keys in, lines out. It needs no terminal, so tests can press its keys."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

from nnstep.core.numbers import keyboard
from nnstep.core.problem import Problem
from nnstep.core.text import Phrase, join, say
from nnstep.page.blocks import Section
from nnstep.page.work import END, Work
from nnstep.presenter.keys import ACTIONS, BY_KEY, help_section
from nnstep.presenter.route import Place
from nnstep.presenter.screen import Screen, Window, framed, rule, title_line
from nnstep.presenter.talk import Talk
from nnstep.writers.terminal.lines import Line, length, paragraph
from nnstep.writers.terminal.pen import Pen
from nnstep.writers.terminal.sections import draw_section

Why: TypeAlias = Callable[[Work, str], list[Section]]
WhatIf: TypeAlias = Callable[[Work, str, int], Work]
"""Takes the setting as typed, and the step on screen."""

LONGEST_ENTRY = 200
_HINTS_KEPT = ("help", "restore", "forward", "picture", "quit", "back", "why", "what_if", "finish", "jump")
"""The hints at the foot, from the last that a narrow screen drops to the first."""


@dataclass
class Overlay:
    title: Phrase
    sections: Sequence[Section]
    window: Window = field(default_factory=Window)
    drawn: dict[int, list[Line]] = field(default_factory=dict)
    """Its lines, by width."""


@dataclass
class Entry:
    question: Phrase
    accept: Callable[[str], None]
    text: str = ""


class Controls:
    def __init__(self, talk: Talk, pen: Pen, why: Why | None = None, what_if: WhatIf | None = None) -> None:
        self.talk, self.pen, self._why, self._what_if = talk, pen, why, what_if
        self._screen = Screen(talk, pen)
        self._overlay: Overlay | None = None
        self._message: Phrase = ""
        self.entry: Entry | None = None
        self.done = False

    def press(self, key: str) -> None:
        """Act on a key, named as prompt_toolkit names it."""
        action = BY_KEY.get((keyboard(key) or " ").lower(), "")
        self._message = ""
        try:
            if action == "quit" and (len(key) > 1 or not (self.entry or self._overlay)):
                self.done = True
            elif self.entry:
                self._type(self.entry, key)
            elif self._overlay:
                self._browse(self._overlay.window, action)
            elif action not in self._hidden():
                self._act(action, key)
        except Problem as problem:
            self._message = join([part for f in problem.faults[:1] for part in (f.cause, f.remedy)], " ")

    def _act(self, action: str, key: str) -> None:
        talk, window = self.talk, self._screen.window
        scrolls = {"forward": (window.page, 0), "back": (-window.page, window.home), "down": (1, 0), "up": (-1, 0)}
        if action in scrolls and window.scroll(*scrolls[action]):
            return
        before = talk.place, talk.index
        match action:
            case "forward" | "down":
                talk.forward()
            case "back" | "up":
                talk.back()
            case "finish":
                talk.finish()
            case "previous":
                talk.previous()
            case "top":
                talk.go(talk.route.top())
            case "result":
                talk.go(Place("closing", 0))
            case "jump":
                digit = keyboard(key) if key.isdigit() else ""
                self.entry = Entry(say("Go to step: ", "跳到第几步："), self._jump, digit)
            case "what_if":
                question = say("What if (KEY=VALUE): ", "假如（键=值）：")
                self.entry = Entry(question, self._suppose)
            case "restore":
                talk.restore()
            case "why":
                self._explain()
            case "picture":
                self._screen.wants_picture = not self._screen.has_picture
            case "help":
                hidden = ["why"] * (not self._why) + ["what_if", "restore"] * (not self._what_if)
                self._overlay = Overlay(say("Keys", "按键"), [help_section(hidden)])
        if before != (talk.place, talk.index) or action == "top":
            window.scrolled = END if action in ("back", "up") else None

    def _hidden(self) -> list[str]:
        offered = {
            "why": self._why,
            "what_if": self._what_if,
            "restore": self.talk.settings,
            "picture": self.talk.section.live,
        }
        return [action for action, present in offered.items() if not present]

    def _browse(self, window: Window, action: str) -> None:
        moves = {"forward": window.page, "back": -window.page, "down": 1, "up": -1, "top": -END, "result": END}
        if not window.scroll(moves.get(action, 0)) and action not in ("down", "up", "top", "result"):
            self._overlay = None

    def _type(self, entry: Entry, key: str) -> None:
        if key in ("c-m", "c-j"):
            self.entry = None
            if entry.text.strip():
                entry.accept(entry.text.strip())
        elif key == "c-h" and entry.text:
            entry.text = entry.text[:-1]
        elif key in ("escape", "c-h", "pageup", "pagedown"):
            self.entry = None
        elif len(key) == 1 and key.isprintable():
            entry.text = (entry.text + key)[:LONGEST_ENTRY]

    def _jump(self, text: str) -> None:
        text = keyboard(text).lower()
        if not re.fullmatch(r"0*[1-9][0-9]{0,11}|last", text):
            self._message = say("Type a step's number, or last.", "请输入步号，或 last。")
            return
        wanted = END if text == "last" else int(text)
        self.talk.go(self.talk.route.step(wanted))
        self._screen.window.scrolled = None
        self._say_if_short(wanted)

    def _say_if_short(self, wanted: int) -> None:
        if (last := self.talk.route.last) is not None and last < wanted < END:
            self._message = say("This run ends at step {n}.", "这次运行到第 {n} 步结束。", n=last)

    def _suppose(self, setting: str) -> None:
        assert self._what_if
        earlier, (part, number) = self.talk.route.work, self.talk.place
        work = self._what_if(earlier, setting, number if part == "step" else 1)
        work.watch = earlier.watch
        self.talk.suppose(work, setting)
        if part == "step":
            self._say_if_short(number)

    def _explain(self) -> None:
        assert self._why
        if target := self.talk.target():
            title = say("Why: {target}", "来历：{target}", target=target)
            self._overlay = Overlay(title, self._why(self.talk.route.work, target))
        else:
            self._message = say("There is no value here to explain.", "这里没有可以解释的值。")

    def draw(self, width: int, height: int) -> list[Line]:
        pen, overlay = self.pen, self._overlay
        if overlay is None:
            return self._screen.draw(width, height, self._foot(width)[-max(1, height // 4) :])
        if width not in overlay.drawn:
            parts = [draw_section(section, pen, width) for section in overlay.sections]
            overlay.drawn[width] = [line for part in parts for line in ([], *part)][1:]
        head = [title_line(overlay.title, "", pen, width), rule(pen, width)]
        body = overlay.window.view(overlay.drawn[width], max(1, height - 4))
        foot = paragraph(pen.text(say("Esc close  Space go on", "Esc 关闭  空格 继续")), width, "muted")[:1]
        return framed(head + body, overlay.window, foot, pen, width, height)

    def _foot(self, width: int) -> list[Line]:
        pen = self.pen
        if self.entry:
            typed = pen.text(self.entry.text)
            line: Line = [("changed", " " + pen.text(self.entry.question))]
            while typed and length([*line, ("plain", typed)]) >= width:
                typed = typed[1:]
            return [[*line, ("plain", typed)]]
        if self._message:
            return paragraph(pen.prose(self._message), width, "wrong")
        hints = {name: pen.text(ACTIONS[name].hint) for name in _HINTS_KEPT if name not in self._hidden()}
        if self.talk.ended:
            hints["forward"] = pen.text(say("The end", "已结束"))
        while True:
            line = [("muted", " " + "  ".join(hints[name] for name in ACTIONS if name in hints))]
            if length(line) < width or len(hints) == 1:
                return [line]
            hints.popitem()
