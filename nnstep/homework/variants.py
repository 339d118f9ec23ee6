"""From a scenario to its variants. Each departure from the original is reported."""

from __future__ import annotations

from dataclasses import replace
from typing import Any, NamedTuple

from nnstep.catalog import open_work, own
from nnstep.core.problem import Fault, Problem
from nnstep.core.text import Phrase, say
from nnstep.homework.redraw import Redraw
from nnstep.homework.search import LONGEST, Concessions, Recipe, Unmet, refusal, search
from nnstep.page.work import Work
from nnstep.reading.document import fold

_ABOUT_THE_ORIGINAL = ("about", "source", "pin", "slip")


class Variants(NamedTuple):
    scenarios: list[dict[str, Any]]
    notes: list[Phrase]
    """Where they depart from the original, or from a guarantee."""


def variants(work: Work, count: int, seed: int) -> Variants:
    with work.document.blamed():
        refuse_files(work)
        watch = work.watch
        work = open_work(work.document.with_keys(dict.fromkeys(_ABOUT_THE_ORIGINAL)))
        concessions, notes, wasted = Concessions(), list[Phrase](), 0.0
        while True:
            recipe = own(work, Recipe, Redraw)(work, concessions)  # type: ignore[type-abstract]
            try:
                found = search(recipe, count, seed, watch)
            except Unmet as unmet:
                if (wasted := wasted + unmet.seconds) >= LONGEST:
                    raise refusal(recipe, unmet, count, out_of_time=True) from None
                if eased := recipe.eased(concessions, unmet.condition):
                    concessions = eased
                    continue
                if not recipe.negotiable or unmet.condition in recipe.essential:
                    raise refusal(recipe, unmet, count) from None
                concessions = replace(
                    concessions, waived=concessions.waived | {unmet.condition}, widened=min(concessions.widened, 0)
                )
                notes.append(_waived(unmet.condition, recipe.conditions[unmet.condition]))
            else:
                scenarios = [{key: v for key, v in data.items() if fold(key) != "vary"} for data in found]
                return Variants(scenarios, [*filter(None, [concessions.note]), *notes])


def refuse_files(work: Work) -> None:
    if any(path != work.document.path for path in work.inputs):
        cause = say(
            "This scenario reads a data file, and variants are made of what a scenario itself lists.",
            "这道例题从数据文件读取内容，而变式题只能由例题中直接写出的内容生成。",
        )
        remedy = say(
            "Type a few of its rows into the scenario, as `nnstep new` shows.",
            "请取少量数据直接写在例题中，写法可参考 `nnstep new` 生成的示例。",
        )
        raise Problem(Fault(cause, remedy, ("data",)))


def _waived(condition: str, wanted: Phrase) -> Phrase:
    return say(
        "Not guaranteed, since no such variants were found: {wanted} (`{name}`).",
        "没有找到满足下列条件的题目，因此不作保证：{wanted}（`{name}`）。",
        wanted=wanted,
        name=condition,
    )
