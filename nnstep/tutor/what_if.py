"""The same exercise with one given value changed, named by its printed symbol or by its key."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import TypeAlias

from nnstep.core.maths import Symbol
from nnstep.core.numbers import keyboard
from nnstep.core.problem import Fault, Problem, quoted
from nnstep.core.text import Text, join, plain, say
from nnstep.engines.networks.hook import PARAMETERS, Slot
from nnstep.lessons.apriori.work import AprioriWork
from nnstep.lessons.catalog import open_document, open_work
from nnstep.lessons.networks.course import Course
from nnstep.lessons.networks.work import NetworkWork
from nnstep.page.work import Work
from nnstep.scenario.document import fold
from nnstep.scenario.fields import vector
from nnstep.scenario.networks.ensemble import without_idle_keys
from nnstep.terms.names import canonical, split_id
from nnstep.tutor.lookup import Index
from nnstep.tutor.restate import D, X, givens, restated

Place: TypeAlias = tuple[Slot, tuple[int, int]]

_KEYS = {
    word: key
    for key, words in {
        "learning_rate": "η rate lr 学习率",
        "steepness": "λ",
        "momentum": "动量",
        "min_support": "support sup minsup 支持度 最小支持度",
        "min_confidence": "confidence conf minconf 置信度 最小置信度",
        "min_lift": "lift 提升度",
    }.items()
    for word in words.split()
}
_RIVALS = {"min_support": "min_count", "min_count": "min_support"}


def what_if(work: Work, setting: str, step: int = 1) -> Work:
    """`x1=0` changes the sample of this step, and `x1@3=0` that of step 3."""
    typed, equals, value = (part.strip() for part in setting.replace("＝", "=").partition("="))
    if not (equals and value):
        cause = say("{text} gives no new value.", "{text} 没有给出新的值。", text=quoted(setting))
        raise Problem(Fault(cause, _examples(work)))
    name, named_step = split_id(keyboard(typed))
    if isinstance(work, NetworkWork):
        sample = work.record(work.reach(named_step if isinstance(named_step, int) and named_step else step))
        if places := _places(work.course, canonical(name), sample["sample"] - 1):
            return _with_numbers(work, places, value)
    key = _key(work, name)
    if key == name and isinstance(work, NetworkWork) and _is_worked_out(work, name):
        cause = say("{name} is worked out, not given.", "{name} 是算出来的，不是给定的。", name=quoted(name))
        raise Problem(Fault(cause, _examples(work)))
    if key == name and isinstance(work, NetworkWork) and re.fullmatch(r"\D{1,3}\d[\d,]*", name):
        cause = say("There is no given value {name}.", "没有 {name} 这个已知值。", name=quoted(name))
        raise Problem(Fault(cause, _examples(work)))
    rival = {_RIVALS[fold(key)]: None} if fold(key) in _RIVALS else {}
    document = open_document(replace(work.document, changed=frozenset()).with_keys(rival), [f"{key}={value}"])
    keeps_its_keys = isinstance(work, AprioriWork) or document.algorithm != work.algorithm
    return open_work(document if keeps_its_keys else without_idle_keys(document))


def _key(work: Work, name: str) -> str:
    if isinstance(work, NetworkWork):
        symbols = work.course.names.symbols
        roles = {canonical(symbols["momentum"]): "momentum", canonical(symbols["rate"]): "learning_rate"}
        if canonical(name) in roles:
            return roles[canonical(name)]
    if isinstance(work, AprioriWork) and work.keys.baskets and name in (ids := work.scenario.source.ids):
        return _basket_key(work.keys.baskets[ids.index(name)].key[1])
    return _KEYS.get(canonical(name).lower(), name)


def _basket_key(place: str | int) -> str:
    return f"baskets.{place + 1 if isinstance(place, int) else place}"


def _places(course: Course, name: str, sample: int) -> list[Place]:
    """The one given number with this name, or the parts of the vector."""
    named = list(_named(course, sample))
    if single := [place for symbol, place in named if canonical(plain(symbol)) == name]:
        return single[:1]
    history = canonical(course.names.symbols["history"])
    if history and name in (history, f"{history}(0)"):
        name = canonical(plain(course.whole_name("weight", 1)))
    return [
        place
        for symbol, place in named
        if canonical(symbol.base) == name and (course.names.one_layer or place[0] in (X, D))
    ]


def _named(course: Course, sample: int) -> Iterator[tuple[Symbol, Place]]:
    names, samples = course.names, course.model.samples
    for layer in course.layers:
        for slot in PARAMETERS:
            for at in course.cells(layer.number, slot):
                yield names.of(slot, layer.number, *at), ((slot, layer.number), at)
    yield from ((names.of("given", 0, row), (X, (row, sample))) for row in range(len(samples.x)))
    yield from ((names.of("target", course.last, row), (D, (row, sample))) for row in range(len(samples.d)))


def _with_numbers(work: NetworkWork, places: list[Place], text: str) -> Work:
    numbers, given = vector(keyboard(text)), givens(work.course)
    if places[0][0] not in given:
        cause = say("The samples come from a data file.", "样本来自数据文件。")
        raise Problem(Fault(cause, say("Change them there.", "请在那个文件中修改。")))
    if len(numbers) != len(places):
        cause = say("Numbers wanted: {a}. Given: {b}.", "应有 {a} 个数，却写了 {b} 个。", a=len(places), b=len(numbers))
        raise Problem(Fault(cause, say("Write a vector as (1, 0, 1).", "向量请写成 (1, 0, 1) 这样。")))
    for (slot, at), number in zip(places, numbers, strict=True):
        given[slot][at] = number
    slip = {"slip": work.course.keys.slip} if work.course.keys.slip else {}
    return open_work(replace(work.document, data=restated(work.course, given) | slip))


def _is_worked_out(work: NetworkWork, name: str) -> bool:
    return any(canonical(value.name) == canonical(name) for value in Index(work).at(1).values())


def _examples(work: Work) -> Text:
    examples = ["min_support=25%", "min_confidence=80%"] if isinstance(work, AprioriWork) else ["combine=mean"]
    if isinstance(work, NetworkWork):
        names = work.course.names
        rate = [f"{names.symbols['rate']}=1"] * bool(work.course.network.signal)
        examples = [*rate, f"{plain(names.of('weight', 1, 0))}=0.5", f"{plain(names.of('given', 0, 0))}=0"]
    return say("Write, say, {examples}.", "例如可写成 {examples}。", examples=join(examples))
