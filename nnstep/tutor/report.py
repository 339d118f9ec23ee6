"""Marks as a page: one student's feedback, or a class's table."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

from nnstep.core.text import CLAUSE, SPACE, Language, Phrase, counted, join, say
from nnstep.page.blocks import Block, Column, Handout, Kind, Note, Row, Section, Table
from nnstep.page.figures import Tone
from nnstep.page.lesson import notice_sections
from nnstep.page.working import FORMULA, NAME, VALUE, WORKING
from nnstep.tutor.classes import HEADINGS, Result, commonest, notices
from nnstep.tutor.marks import VERDICTS, WORDS, Mark, Marked, Verdict

EXPLAINED = 20
"""The wrong answers whose working one report shows."""
_TONES: dict[Verdict, Tone] = {"right": "right", "carried": "changed", "wrong": "wrong"}
_CARRIED = say(
    "A carried answer follows correctly from an earlier wrong one, and earns its mark.",
    "“沿用”指由前面的错误值正确推得的答案，照常得分。",
)


def explanation(mark: Mark) -> list[Block]:
    """Why an answer is wrong: the two values, the workings, and the slip if it is known."""
    both = say(
        "You wrote {given}. It should be {key}.", "你写的是 {given}，正确的是 {key}。", given=mark.answer, key=mark.key
    )
    if mark.expected is None:
        both = say(
            "You wrote {given}. The right run ends before this step.",
            "你写的是 {given}，而正确的计算在这一步之前就已结束。",
            given=mark.answer,
        )
    blocks: list[Block] = [Note(both, "wrong") if mark.quantity else _both_lists(mark)]
    if mark.lines and mark.quantity:
        rows = [Row((label, mark.quantity.symbol, *line)) for label, *line in mark.lines]
        blocks.append(Table((Column(""), NAME, FORMULA, WORKING, VALUE), rows))
    blocks += map(Note, mark.notes)
    if len(mark.mistakes) > 1:
        blocks.append(Note(say("Each of these slips gives your answer.", "下列每一种错误都会得出你的答案。")))
    for name, what, remedy in mark.mistakes:
        blocks.append(
            Note(say("{name}: {what} {remedy}", "{name}：{what}{remedy}", name=name, what=what, remedy=remedy))
        )
    return blocks


def _both_lists(mark: Mark) -> Table:
    """A sentence would break a long list inside an item's name."""
    rows = [
        Row((say("You wrote", "你写的是"), mark.answer), tone="wrong"),
        Row((say("It should be", "正确的是"), mark.key)),
    ]
    return Table((Column("", "label"), Column(mark.id)), rows)


def feedback(title: Phrase, marked: Marked, language: Language) -> Handout:
    return Handout(title, language, [*notice_sections(marked.notices), *_feedback(marked)])


def _feedback(marked: Marked) -> Iterator[Section]:
    wrong, told = marked.wrong, set[tuple[str, ...]]()
    fresh = []
    for mark in wrong:  # A slip that was made again needs no second lecture.
        names = tuple(mistake.name for mistake in mark.mistakes)
        if not (names and names in told) and not (mark.trivial and ("",) in told):
            fresh.append(mark)
        told.add(("",) if mark.trivial else names)
    for place, mark in enumerate(fresh[:EXPLAINED]):
        label = say("Also wrong", "其他错误") if place else say("First wrong value", "第一个错误")
        yield Section(say("{label}: {id}", "{label}：{id}", label=label, id=mark.id), explanation(mark))
    if marked.marks:
        yield Section(say("Answers", "全部答案"), [_answers(marked)])
    if marked.faults:
        notes = [
            Note(join((join((*f.key, f.cause), say(": ", "：")), f.remedy), SPACE), "wrong") for f in marked.faults
        ]
        yield Section(HEADINGS["problems"], notes[:EXPLAINED])
    carried = [Note(_CARRIED, "muted")] if marked.count("carried") else []
    yield Section(HEADINGS["score"], [Note(_total(marked)), *carried])


def _answers(marked: Marked) -> Table:
    kind: Kind = "text" if any(isinstance(mark.given, list) for mark in marked.marks) else "number"
    columns = (
        NAME,
        Column(say("Yours", "你的答案"), kind),
        Column(say("Key", "标准答案"), kind),
        Column(say("Verdict", "判定"), "verdict"),
    )
    marks = sorted(marked.marks, key=lambda mark: mark.order)
    return Table(columns, [Row((m.id, m.answer, m.key, _verdict(m)), tone=_TONES[m.verdict]) for m in marks])


def _verdict(mark: Mark) -> Phrase:
    if not mark.mistakes:
        return WORDS[mark.verdict]
    names = join(mistake.name for mistake in mark.likeliest)
    return say("{verdict}: {names}", "{verdict}：{names}", verdict=WORDS[mark.verdict], names=names)


def _total(marked: Marked) -> Phrase:
    counts = [(marked.count(verdict), WORDS[verdict]) for verdict in VERDICTS]
    counts.append((marked.unanswered, say("unanswered", "未答")))
    parts = [say("{n} {word}", "{word} {n} 个", n=n, word=word) for n, word in counts if n]
    score = say("{a} of {b}", "{a}/{b}", a=marked.score, b=marked.out_of)
    return say("{score}: {parts}.", "{score}：{parts}。", score=score, parts=join(parts, CLAUSE)) if parts else score


def class_report(title: Phrase, results: Sequence[Result], language: Language) -> Handout:
    heading = say("Marks", "成绩")
    blocks: list[Block] = [_marks(results), Note(_CARRIED, "muted")]
    sections = [Section(heading, blocks, counted(len(results), "student", "students", "名学生"))]
    students = Column(say("Students", "人数"), "number")
    if slips := commonest(results):
        rows = [Row((mistake.name, count, mistake.what)) for mistake, count in slips]
        table = Table((Column(say("Slip", "错因"), "label"), students, Column("")), rows)
        sections.append(Section(say("Commonest slips", "常见错误"), [table]))
    firsts = [(result.student, result.marked.wrong[0]) for result in results if result.marked.wrong]
    if firsts:
        rows = [Row(pair) for pair in Counter(mark.id for _, mark in firsts).most_common(10)]
        sections.append(
            Section(say("Where students first went wrong", "最先出错的位置"), [Table((NAME, students), rows)])
        )
        notes = [Note(_in_brief(student.name, mark)) for student, mark in firsts]
        hint = say(
            "--feedback FOLDER writes each student's in full.", "用 --feedback 指定文件夹，可为每名学生写出完整的反馈。"
        )
        sections.append(Section(say("Feedback", "反馈"), [*notes, Note(hint, "muted")]))
    return Handout(title, language, [*notice_sections(notices(results)), *sections])


def _marks(results: Sequence[Result]) -> Table:
    columns = [
        Column(HEADINGS["student"], "label"),
        *(Column(HEADINGS[name], "number") for name in ("score", *VERDICTS)),
        Column(HEADINGS["first_wrong"], "verdict"),
    ]
    rows = []
    for result in results:
        marked = result.marked
        remarks: list[Phrase] = [mark.id for mark in marked.wrong[:1]]
        if marked.faults:
            some = say("{n} not read", "{n} 个无法读取", n=len(marked.faults))
            remarks.append(some if marked.marks else say("not read", "无法读取"))
        score = f"{marked.score}/{marked.out_of}" if marked.out_of else "—"
        cells: list[Phrase] = [result.student.name, score, *map(marked.count, VERDICTS), join(remarks, CLAUSE)]
        rows.append(Row(cells, tone="wrong" if remarks else "plain"))
    return Table(columns, rows)


def _in_brief(name: str, mark: Mark) -> Phrase:
    reasons = [mistake.what for mistake in mark.likeliest]
    why = join(reasons, say(" Or: ", "或者：")) if reasons else join(mark.notes[:2], SPACE)
    if mark.quantity is None:
        return say("{name}, {id}: {why}", "{name}，{id}：{why}", name=name, id=mark.id, why=why)
    return say(
        "{name}: {id} is {key}, not {given}. {why}",
        "{name}：{id} 应为 {key}，而不是 {given}。{why}",
        name=name,
        id=mark.id,
        key=mark.key,
        given=mark.answer,
        why=why,
    )
