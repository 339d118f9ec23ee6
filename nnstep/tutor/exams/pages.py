"""A paper as it is handed out, and its key with the marking scheme."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from nnstep.core.maths import Numeral
from nnstep.core.numbers import shown
from nnstep.core.text import SPACE, Language, Phrase, counted, join, plain, say
from nnstep.page.answers import Boxes, Form, answer_tables
from nnstep.page.blocks import Column, Note, Row, Section, Table
from nnstep.page.lesson import Lesson, notice_sections
from nnstep.page.pages import Pages
from nnstep.tutor.blank import answer_lines, comments, opening_lines, told
from nnstep.tutor.exams.paper import Paper, PaperProblem, problem_words
from nnstep.tutor.grades import earning
from nnstep.tutor.slots import Slot, boxes_of, slots_of
from nnstep.tutor.tasks import Task, in_brackets, key_of

FEWEST_ROWS, MOST_ROWS = 12, 20
"""The steps that a paper has room for, where the answers decide how many there are."""
_SCHEME = say(
    "So does one that repeats an earlier mistake. An answer in square brackets could be guessed: it earns nothing, "
    "and costs a share of its part if it is wrong.",
    "重复前面的同一错误，也照此给分。方括号中的答案可以猜到：答对不得分，答错则扣去该小题的一份分数。",
)


class Setting(Task):
    """One problem, as a paper sets it."""

    def __init__(self, problem: PaperProblem, language: Language) -> None:
        super().__init__(problem.assignment, language)
        self.problem = problem

    @property
    def heading(self) -> Phrase:
        return join((problem_words(self.problem.number), in_brackets(float(self.problem.points))), "")

    @cached_property
    def asked(self) -> list[Slot]:
        return slots_of(self.assignment, self.sheet, self.language, working=False)

    @cached_property
    def answers(self) -> dict[str, str]:
        boxes = {box.id for group in self.groups for box in group.boxes}
        answers = self.assignment.answers(self.language).items()
        return {self.problem.prefix + name: answer for name, answer in answers if self.problem.prefix + name in boxes}

    @cached_property
    def groups(self) -> list[Boxes]:
        """Its boxes, with no heading where the names alone tell them apart."""
        groups = boxes_of(self.assignment, self.language, working=False) if self.is_by_hand else []
        has_steps = sum(any("@" in box.id for box in group.boxes) for group in groups) > 1
        return [
            group._replace(
                heading=group.heading if has_steps or group.is_spare else "",
                boxes=[box._replace(id=self.problem.prefix + box.id, cell="") for box in group.boxes],
                section=self.problem.number,
            )
            for group in groups
        ]

    def section(self, *, with_room: bool) -> Section:
        blocks = self.question(self.problem.part_points, self.sheet.open_list if with_room else "")
        blocks += answer_tables(self._printed(), {}) if with_room else ()
        return Section(self.heading, blocks, step=self.problem.number)

    def _printed(self) -> list[Boxes]:
        sure = sum(not group.is_spare for group in self.groups)
        room = max(FEWEST_ROWS, min(4 * sure, MOST_ROWS))
        return [
            group
            for group in self.groups
            if not group.is_spare
            or (isinstance(group.step, int) and group.step <= room and self.sheet.is_spare(group.step))
        ]

    def scheme(self, remarks: Sequence[Phrase]) -> Section:
        """The points of each part, and the student's tables filled in."""
        points, rows = self.problem.part_points, []
        for n, (name, what) in enumerate(self.parts.items(), 1):
            if count := len(earning(self.assignment.parts.get(name, ()))):
                answers = counted(count, "answer", "answers", "个答案")
                each = say(
                    "{answers}, {n} each", "{answers}，每个 {n} 分", answers=answers, n=shown(points[name] / count, 2)
                )
                rows.append(Row((f"({n})", what, shown(points[name], 1), each if count > 1 else answers)))
        columns = [Column("", "label"), Column(say("Part", "小题")), Column(say("Points", "分值"), "number")]
        table = Table([*columns, Column(say("Earned by", "给分点"))], rows)
        key = self._key()
        used = [group for group in self.groups if any(box.id in key for box in group.boxes)]
        return Section(self.heading, [table, *map(Note, remarks), *answer_tables(used, key)], self.work.title)

    @property
    def carried(self) -> Phrase:
        return say(
            "An answer that follows from an earlier mistake earns {n}%.",
            "由前面的错误正确推得的答案，得 {n}% 的分数。",
            n=shown(100 * self.assignment.keys.carried, 1),
        )

    def _key(self) -> dict[str, Phrase]:
        counted_ids = {blank.id for blanks in self.assignment.parts.values() for blank in earning(blanks)}
        ids = {self.work.answer_id(value, self.language): value.id for value in self.assignment.questions.on_sheet()}
        counted_ids |= self.assignment.by_name.keys()
        key: dict[str, Phrase] = {}
        for box, answer in self.answers.items():
            name = box.removeprefix(self.problem.prefix)
            written: Phrase = Numeral(answer) if name in ids else answer
            key[box] = written if ids.get(name, name) in counted_ids else say("[{it}]", "[{it}]", it=written)
        return key

    def solution(self) -> Iterator[Section]:
        heading = say("{problem}: solution", "{problem}解答", problem=problem_words(self.problem.number))
        yield Section(heading, self.question(self.problem.part_points), self.work.title)
        yield from key_of(self.work, self.language).working()

    def rows(self, *, with_answers: bool) -> Iterator[dict[str, Phrase | float]]:
        """For JSON and CSV, a row a part."""
        answers = self.assignment.answers(self.language) if with_answers else {}
        for name, what in self.parts.items():
            points = round(self.problem.part_points.get(name, 0), 2)
            ids = [blank.id for blank in self.assignment.parts.get(name, ()) if blank.id in answers]
            key: dict[str, Phrase] = {"answers": "; ".join(f"{each} = {answers[each]}" for each in ids)}
            yield {
                "problem": self.problem.number,
                "part": name,
                "task": what,
                "points": points,
                **(key if with_answers else {}),
            }


class PaperPages:
    def __init__(self, paper: Paper, language: Language, number: str = "", name: str = "") -> None:
        """`number` and `name` are the student's, where the paper is made for one."""
        self.paper, self.language, self.number, self.name = paper, language, number, name
        self.settings = [Setting(problem, language) for problem in paper.problems]

    @cached_property
    def to_fill_in(self) -> list[Section]:
        return self._sections(with_room=True)

    def _sections(self, *, with_room: bool) -> list[Section]:
        about = [Note(self.paper.keys.about)] if self.paper.keys.about else []
        problems = [setting.section(with_room=with_room) for setting in self.settings]
        return [*self._notices(), Section("", [self._header(), *about]), *problems]

    def _notices(self) -> list[Section]:
        return notice_sections([notice for problem in self.paper.problems for notice in problem.work.notices])

    def _header(self) -> Table:
        """Where the student writes who they are, and the marker the points."""
        known = {"name": (say("Name", "姓名"), self.name), "number": (say("Number", "学号"), self.number)}
        who = [Column(heading, "text" if value else "working") for heading, value in known.values()]
        scores = [(say("Q{n}", "第 {n} 题", n=p.number), p.points) for p in self.paper.problems]
        scores.append((say("Total", "总分"), self.paper.total))
        points = [Column(say("{q} ({n})", "{q}（{n}）", q=q, n=shown(n, 1)), "verdict") for q, n in scores]
        return Table([*who, *points], [Row([self.name, self.number, *[""] * len(points)])])

    def questions(self) -> Lesson:
        return self._lesson(self.paper.title, self._sections(with_room=False))

    def to_hand_out(self, scenario: str = "") -> Lesson:
        """With room for the answers. `scenario` refers to the variant."""
        how = {plain(words): words for each in self.settings for words in each.assignment.questions.how_to_type}
        groups = [group for setting in self.settings for group in setting.groups]
        form = Form(groups, list(how.values()), scenario, self.number, self.name)
        return replace(self._lesson(self.paper.title, self.to_fill_in), form=lambda: form)

    def answer_sheet(self, scenario: str = "") -> bytes:
        lines = opening_lines([self.paper.title], scenario, self.language)
        for each in self.settings:
            lines += ["", *comments([each.heading, *told(each)], self.language)]
            lines += answer_lines(each, each.asked, each.problem.prefix)
        return "\n".join([*lines, ""]).encode()

    def ids(self) -> list[str]:
        return [each.problem.prefix + slot.id for each in self.settings for slot in each.asked if not slot.value.pinned]

    def answers(self) -> dict[str, str]:
        """Those that are asked for, by id."""
        return {name: answer for each in self.settings for name, answer in each.answers.items()}

    def key(self) -> Lesson:
        full, usual = say("Full marks: {n}.", "满分 {n} 分。", n=shown(self.paper.total, 1)), self.settings[0].carried
        sections = [*self._notices(), Section("", [Note(join((full, usual, _SCHEME), SPACE))])]
        sections += [
            each.scheme([] if plain(each.carried) == plain(usual) else [each.carried]) for each in self.settings
        ]
        sections += [section for setting in self.settings for section in setting.solution()]
        title = say("{title}: key and marking scheme", "{title} 参考答案与评分标准", title=self.paper.title)
        return self._lesson(title, sections, with_answers=True)

    def _lesson(self, title: Phrase, sections: Sequence[Section], *, with_answers: bool = False) -> Lesson:
        rows = [row for setting in self.settings for row in setting.rows(with_answers=with_answers)]
        return Lesson(Pages(title, self.language, sections, self.paper.inputs, rows, "paper"), self.language)
