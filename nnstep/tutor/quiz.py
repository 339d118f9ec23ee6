"""A lesson that asks for each value before it shows it. It knows nothing of terminals."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from nnstep.core.numbers import keyboard
from nnstep.core.problem import Problem, refuse
from nnstep.core.text import CLAUSE, SPACE, Phrase, first_few, join, say
from nnstep.page.blocks import Block, Column, Note, Row, Section, Table
from nnstep.page.lesson import Lesson, blanked, notice_sections
from nnstep.tutor.assignment import Assignment
from nnstep.tutor.marker import marker_of
from nnstep.tutor.marks import Mark, Mistake
from nnstep.tutor.questions import Question
from nnstep.tutor.report import explanation

REMEMBERED = 60
"""How many earlier answers count in judging what honest rounding gives."""
_HINT, _QUIT = ("?", "hint", "提示"), ("q", "quit", "exit", "退出")

_HOW = say(
    "Type a number, a fraction such as 1/4, or arithmetic such as 0.9*(1-0.2). "
    "Type ? for a hint, Enter alone to be shown the answer, and q to stop.",
    "请输入数、分数（如 1/4）或算式（如 0.9*(1-0.2)）。输入 ? 查看提示，直接回车显示答案，输入 q 结束。",
)


class Outcome(NamedTuple):
    question: Question
    result: Literal["right", "hinted", "carried", "wrong", "shown"]
    mistakes: Sequence[Mistake] = ()

    @property
    def counts(self) -> bool:
        return self.result in ("right", "hinted", "carried")


@dataclass
class Quiz:
    lesson: Lesson
    show: Callable[[Section], None]
    ask: Callable[[Phrase], str]
    """Reads a line after this prompt. It raises EOFError or KeyboardInterrupt to end the quiz."""
    keep: Callable[[Sequence[Phrase]], None] = lambda data: None
    """Puts the data of a step where it stays in view."""
    outcomes: list[Outcome] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._assignment = assignment = Assignment(self.lesson.work)
        self._marker = marker_of(self.lesson.work, assignment.places)
        self.lesson = replace(self.lesson, work=self._marker.work)
        self._questions, self._instructions = assignment.questions, assignment.instructions()
        self._answers: dict[str, str] = {}
        self._wrong: set[str] = set()

    def run(self) -> None:
        lesson, work = self.lesson, self.lesson.work
        with suppress(EOFError, KeyboardInterrupt):
            for section in (*notice_sections(self._marker.notices), *work.worksheet().opening()):
                self.show(blanked(section))
            self.show(
                Section(say("Quiz", "自测"), list(map(Note, (_HOW, *self._questions.how_to_type, *self._instructions))))
            )
            for step in lesson.one_to_a_section():
                self._work_through(work.step(step, whole=lesson.steps is not None and self._questions.asks_whole_steps))
            for section in work.closing() if lesson.steps in (None, "all") else ():
                self._work_through(section)
        self.show(Section(say("Score", "得分"), list(self._score())))

    def _work_through(self, section: Section) -> None:
        """Ask what is asked for. What an exam would ask for on the way to that, and this quiz does not, is shown."""
        questions = self._questions.in_quiz(section)
        blanks = [self._questions.named(self._assignment.index, question.id)[0] for question in questions]
        asked = [place for place, blank in enumerate(blanks) if self._assignment.asks(blank)]
        if not asked:
            if not (section.step or self._assignment.is_narrowed):
                self.show(section)
            return
        self.show(Section(section.heading, []))
        self.keep(self._questions.kept_in_view(section))
        for question, blank in zip(questions[: asked[-1] + 1], blanks, strict=False):
            if self._assignment.asks(blank):
                self.outcomes.append(self._put(question))
            elif blank.usual:
                self._say(Note(question.solution, "muted"))
        if remarks := [block for block in section.blocks if isinstance(block, Note) and block.reveals]:
            self._say(*remarks)

    def _put(self, question: Question) -> Outcome:
        hints = 0
        while typed := self.ask(question.prompt).strip():
            if (word := keyboard(typed).lower()) in _QUIT:
                raise EOFError
            if word in _HINT:
                hint = question.hints[min(hints, len(question.hints) - 1)]
                self._say(Note(say("Hint: {hint}", "提示：{hint}", hint=hint), "changed"))
                hints += 1
            elif mark := self._marked(question.id, typed):
                self._say(*self._verdict(question, mark))
                if mark.verdict == "right":
                    return Outcome(question, "hinted" if hints else "right")
                return Outcome(question, "wrong" if mark.verdict == "wrong" else "carried", mark.mistakes)
        self._say(Note(question.solution))
        return Outcome(question, "shown")

    def _marked(self, name: str, typed: str) -> Mark | None:
        """The mark; or None, with the reason shown, if the answer cannot be read or has too few decimals.

        Each wrong answer has been corrected on screen, so the next is judged as going on from the right
        value, and only then as going on from the student's own.
        """
        recent = dict(list(self._answers.items())[-REMEMBERED:]) | {name: typed}
        try:
            marks = self._marker.mark({key: text for key, text in recent.items() if key not in self._wrong})
            if marks and marks[-1].verdict == "wrong" and self._wrong & recent.keys():
                own = self._marker.mark_readable(recent)
                if not own.faults and (own.marks[-1].verdict != "wrong" or own.marks[-1].too_short):
                    marks = list(own.marks)
            refuse(marks[-1].strays if marks else ())
        except Problem as problem:
            self._say(*(Note(join((f.cause, f.remedy), SPACE), "wrong") for f in problem.faults[:1]))
            return None
        if not marks or marks[-1].id != name:
            return None
        if needs := marks[-1].needs or marks[-1].too_short:
            self._say(Note(say("Write {n} decimals.", "请保留 {n} 位小数。", n=needs), "changed"))
            return None
        self._answers[name] = typed
        if marks[-1].verdict != "right":
            self._wrong.add(name)
        return marks[-1]

    @staticmethod
    def _verdict(question: Question, mark: Mark) -> list[Block]:
        if mark.verdict == "right":
            line = mark.answer if mark.one_of_many else question.solution
            return [Note(say("Right: {line}", "正确：{line}", line=line), "right"), *map(Note, mark.notes)]
        if mark.verdict == "wrong":
            return explanation(mark)
        text = say(
            "That follows from your earlier answer, and counts. Go on from the right one: {line}",
            "这是由你前面的答案正确推得的，照常得分。请改用正确的值继续：{line}",
            line=question.solution,
        )
        return [Note(text, "changed")]

    def _say(self, *blocks: Block) -> None:
        self.show(Section("", blocks))

    def _score(self) -> Iterator[Block]:
        results: list[str] = [outcome.result for outcome in self.outcomes]
        if not results:
            yield Note(say("0 of 0: nothing was answered.", "0/0：没有作答。"))
            return
        words = {
            "right": say("{n} right", "独立答对 {n} 个"),
            "hinted": say("{n} right with a hint", "看提示后答对 {n} 个"),
            "carried": say("{n} right from your earlier answer", "由前面的答案正确推得 {n} 个"),
            "wrong": say("{n} wrong", "答错 {n} 个"),
            "shown": say("{n} skipped", "跳过 {n} 个"),
        }
        parts = [replace(text, fields={"n": n}) for result, text in words.items() if (n := results.count(result))]
        score = sum(outcome.counts for outcome in self.outcomes)
        yield Note(
            say("{a} of {b}: {parts}.", "{a}/{b}：{parts}。", a=score, b=len(results), parts=join(parts, CLAUSE))
        )
        yield from self._practice()

    def _practice(self) -> Iterator[Block]:
        missed: dict[Phrase, list[str]] = {}
        for outcome in self.outcomes:
            if outcome.result not in ("right", "carried"):
                missed.setdefault(outcome.question.topic, []).append(outcome.question.id)
        if not missed:
            text = say(
                "Nothing to practise. `nnstep make` sets new numbers.", "没有需要加强的地方。`nnstep make` 可以出新题。"
            )
            yield Note(text, "right")
            return
        ranked = sorted(missed.items(), key=lambda pair: -len(pair[1]))
        rows = [Row((topic, len(ids), first_few(ids, 3))) for topic, ids in ranked]
        columns = (Column("", "label"), Column(say("Times", "次数"), "number"), Column(say("Where", "位置")))
        yield Table(columns, rows, say("To practise", "需要加强"))
        for mistake in {m.name: m for outcome in self.outcomes for m in outcome.mistakes}.values():
            yield Note(join((mistake.what, mistake.remedy), SPACE))
        yield Note(say("`nnstep why` traces any of these.", "用 `nnstep why` 可以追溯其中任何一个值。"), "muted")
