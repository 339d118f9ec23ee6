"""The headings of a student's notes, such as `Epoch 2` and `Sample 1`, and the step that each leads to."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from itertools import count, islice

from nnstep.core.numbers import keyboard
from nnstep.page.work import Work
from nnstep.terms.term import Step
from nnstep.tutor.exercise import EXACTLY_BY_HAND

_FIGURES = "一二三四五六七八九"
NUMBER = rf"\d{{1,9}}|[{_FIGURES}]?十[{_FIGURES}]?|[{_FIGURES}]"
_NUMBERED = re.compile(
    rf"(?P<word>step|iteration|epoch|round|sample|pattern|probe|layer|样本|初始状态|步骤) ?(?P<n>{NUMBER})"
    rf"|第 ?(?P<nth>{NUMBER}) ?(?P<of>步|次迭代|轮|个样本|层)",
    re.IGNORECASE,
)
_KINDS = {
    "epoch": "epoch",
    "round": "epoch",
    "轮": "epoch",
    "probe": "probe",
    "初始状态": "probe",
    "sample": "sample",
    "pattern": "sample",
    "样本": "sample",
    "个样本": "sample",
    "layer": "layer",
    "层": "layer",
}
_NAMED: dict[Step, re.Pattern[str]] = {
    0: re.compile(r"(given|initial|starting|old|已知|初始)\D*", re.IGNORECASE),
    "final": re.compile(
        r"(check|verif\w+|检验|验证)(ing| again| the results?|结果)?"
        r"|\D*(with|using) the (new|updated|final) weights|.*用新的?权值.*",
        re.IGNORECASE,
    ),
}
_NAME = re.compile(r"(?<![\w@])[^\W\d]\w{0,20}(?= ?[=＝:：])")
_RESULT = re.compile(r"(final )?results?|(最终)?结果", re.IGNORECASE)


class Headings:
    """Follows a sheet from the top down."""

    def __init__(self, work: Work) -> None:
        self.work = work
        self.step: Step | None = None
        self._epoch = self._round = self._last_worked = 0

    def after(self, line: str) -> str:
        """What is left of a line that begins with a heading. Any other line is left whole."""
        bare = keyboard(line).strip("#*= ")
        label, _, rest = bare.partition(":")
        if _RESULT.fullmatch(bare.rstrip(":* ")):
            self.step, self._round = "final", 0
            return ""
        for step, words in _NAMED.items():
            if "=" not in label and words.fullmatch(label.strip("* ")) and ("=" in rest or not rest.strip("* ")):
                self.step = step
                return rest
        # A lesson's heading has a title in front: Hidden layer · step 2.
        starts = (0, *(title.end() for title in re.finditer(" · ", label.partition("=")[0])))
        if not (found := next(filter(None, (self._numbered(bare, start) for start in starts)), None)):
            return line
        kinds = set[str]()
        while found:
            kind = _kind(found)
            if "step" not in kinds:
                self._go_to(kind, as_number(found["n"] or found["nth"]))
            kinds.add(kind)
            found = self._numbered(bare := bare[found.end() :].lstrip(" :,.*·、"))
        return bare if re.search("[=:≈]", bare) else ""

    def with_rounds(self, line: str, is_id: Callable[[str], bool]) -> str:
        """Where a step has rounds, `net2 = 1` under `Round 3` is net2(3)."""

        def named(found: re.Match[str]) -> str:
            name = f"{found[0]}({self._round})"
            return name if is_id(name) or is_id(f"{name}@{self.step}") else found[0]

        return _NAME.sub(named, line) if self._round else line

    def _numbered(self, text: str, start: int = 0) -> re.Match[str] | None:
        """`Layer 2` is a heading only where each step is a layer."""
        found = _NUMBERED.match(text, start)
        return None if found and _kind(found) == "layer" and not self.work.steps_are_layers else found

    def note_work(self) -> None:
        """A value has been worked out under the present heading. That ends the givens."""
        self.end_givens()
        if isinstance(self.step, int):
            self._last_worked = self.step

    def end_givens(self) -> None:
        self.step = self.step or None

    def _go_to(self, kind: str, number: int) -> None:
        """Steps may be counted afresh in each epoch. A sample's heading means its next turn."""
        self._epoch = number if kind == "epoch" else self._epoch
        first = self._first(self._epoch) if self._epoch else 1
        self._round = number if kind == "epoch" and not first else 0
        if kind == "probe":
            steps = range(1, self.work.reach(EXACTLY_BY_HAND) + 1)
            self.step = next((step for step in steps if self.work.record(step).get("probe") == number), self.step)
        elif kind in ("step", "layer"):
            self.step = number + (first - 1 if first and number < first else 0)
        elif kind == "epoch":
            self.step = first or self.step
        else:
            turns = (step for step, _, sample in self._turns() if sample == number and step >= (first or 1))
            self.step = next((step for step in turns if step > self._last_worked), self.step)

    def _first(self, epoch: int) -> int | None:
        return next((step for step, its_epoch, _ in self._turns() if its_epoch == epoch), None)

    def _turns(self) -> Iterator[tuple[int, int, int]]:
        """Each step with its epoch and its sample. After the run's end the samples go on coming in turn."""
        epoch = sample = samples = 0
        for step in islice(count(1), EXACTLY_BY_HAND):
            if self.work.reach(step) == step:
                record = self.work.record(step)
                if not (record.get("epoch") and record.get("sample")):
                    return
                epoch, sample = record["epoch"], record["sample"]
                samples = max(samples, sample)
            else:
                epoch, sample = (epoch, sample + 1) if sample < samples else (epoch + 1, 1)
            yield step, epoch, sample


def _kind(heading: re.Match[str]) -> str:
    return _KINDS.get((heading["word"] or heading["of"]).lower(), "step")


def as_number(text: str) -> int:
    if text.isdecimal():
        return int(text)
    tens, ten, units = text.rpartition("十")
    return 10 * bool(ten) * (_FIGURES.find(tens) + 1) + (_FIGURES.find(units) + 1 if units else 0)
