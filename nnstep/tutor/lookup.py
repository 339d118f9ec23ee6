"""From an id as someone types it to the value that it names."""

from __future__ import annotations

import math
import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import replace
from fractions import Fraction
from functools import cached_property, lru_cache
from string import ascii_lowercase, ascii_uppercase

from nnstep.core.maths import Symbol
from nnstep.core.problem import Fault, Problem, nearest, quoted, suggestion
from nnstep.core.text import Phrase, join, plain, say
from nnstep.lessons.apriori.run import ROLES
from nnstep.lessons.apriori.work import AprioriWork
from nnstep.lessons.networks.work import NetworkWork
from nnstep.page.work import END, Work
from nnstep.terms.names import canonical, split_id
from nnstep.terms.term import Quantity, Step, quantities

SEARCHED = 40
"""The steps that are searched for a name with no @. In a longer run every step's value needs one."""
UNNAMED = ("rest", "basket", "index")
"""The roles of operands that have no id of their own."""

_LOWER = str.maketrans(ascii_uppercase, ascii_lowercase)
_canonical = lru_cache(4096)(canonical)


class PastTheEnd(Problem):
    """An id names a step that the run does not reach."""


def find(work: Work, typed: str) -> Quantity:
    """The one value with this id."""
    first, *others = found = Index(work).resolve(typed)
    if others:
        cause = say("{id} is several values.", "{id} 包含多个值。", id=quoted(typed))
        remedy = say("Name one: {ids}.", "请指明其中一个：{ids}。", ids=_few(value.id for value in found))
        raise Problem(Fault(cause, remedy))
    return first


def is_prediction(value: Quantity) -> bool:
    return isinstance(value.symbol, Symbol) and value.symbol.argument.startswith("p")


class Index:
    """A piece of work's values by id. A step is looked at only when something asks for it."""

    def __init__(self, work: Work) -> None:
        self.work = work
        self.at = lru_cache(256)(self._at)
        self._names = lru_cache(256)(self._names_at)
        self._vectors = lru_cache(256)(self._vectors_at)
        self._any_case = lru_cache(256)(self._any_case_at)

    def resolve(self, typed: str) -> list[Quantity]:
        """The value with this id, or the parts of the vector."""
        name, step = split_id(typed)
        if isinstance(self.work, AprioriWork):
            return [_measure(self.work, name, step)]
        if step is None:
            return self._in_history(name) or self._anywhere(name)
        if isinstance(step, int) and step and (last := self.work.reach(step)) < step:
            cause = say("There is no step {n}.", "没有第 {n} 步。", n=step)
            raise PastTheEnd(Fault(cause, say("This run ends at step {n}.", "这次运行到第 {n} 步结束。", n=last)))
        if found := self._match(name, step):
            return found
        raise Problem(self._unknown(name, step))

    def knows(self, typed: str) -> bool:
        """Whether the id names a value of the key. It spends no time on a suggestion."""
        name, step = split_id(typed)
        if step is not None and not isinstance(self.work, AprioriWork):
            return (step == "final" or self.work.reach(step) == step) and bool(self._match(name, step))
        try:
            return bool(self.resolve(typed))
        except Problem:
            return False

    def _at(self, step: Step) -> dict[str, Quantity]:
        """A step's given values and then those that it works out, by id. Step 0 has the starting values."""
        worked = self.work.values(step or self._first_update)
        read = [*worked, *(self.work.values(1) if step == 0 else ())]
        operands = (leaf for value in read if value.definition for leaf in quantities(value.definition))
        given = [leaf for leaf in operands if leaf.given and leaf.step == step and leaf.role not in UNNAMED]
        return {value.id: value for value in (*given, *(worked if step else ()), *self._totals(step))}

    def _totals(self, step: Step) -> Iterator[Quantity]:
        work = self.work
        if step == "final" and isinstance(work, NetworkWork) and work.course.names.one_layer:
            yield Quantity(Symbol("updates"), Fraction(work.course.run.last.updates), "count", step)

    def _groups(self, step: Step) -> dict[str, list[Quantity]]:
        """The weights, the biases or thresholds, and the final outputs, by their names in a run's result."""
        if not isinstance(self.work, NetworkWork):
            return {}
        course, here, groups = self.work.course, self.at(step), dict[str, list[Quantity]]()
        for layer in course.layers:
            for slot, name in (("weight", "weights"), ("offset", layer.offset)):
                symbols = (course.names.of(slot, layer.number, *at) for at in course.cells(layer.number, slot))
                if parts := [here[key] for symbol in symbols if (key := f"{plain(symbol)}@{step}") in here]:
                    groups.setdefault(name, []).extend(sorted(parts, key=self._place))
        outputs = [
            value
            for value in here.values()
            if value.role == "output" and value.at[:1] == (course.last,) and not is_prediction(value)
        ]
        return groups | ({"outputs": outputs} if outputs else {})

    @cached_property
    def _first_update(self) -> int:
        work = self.work
        return work.course.replay(1).tracer.last_step if isinstance(work, NetworkWork) else 1

    def _names_at(self, step: Step) -> dict[str, list[Quantity]]:
        """η is the learning rate in every notation."""
        here = self.at(step).values()
        return {"η": [value for value in here if value.role == "rate"]} | {
            _canonical(value.name): [value] for value in here
        }

    def _vectors_at(self, step: Step) -> dict[str, list[Quantity]]:
        """w for w1, w2 and so on, where those are of one matrix."""
        vectors: dict[str, list[Quantity]] = {}
        for value in self.at(step).values():
            if isinstance(value.symbol, Symbol) and value.at:
                for name in _vector_names(value.symbol):
                    vectors.setdefault(name, []).append(value)
        return self._groups(step) | {
            name: sorted(parts, key=self._place)
            for name, parts in vectors.items()
            if len({part.at[0] for part in parts if len(part.at) > 2 and part.at[2]}) < 2
        }

    def _place(self, value: Quantity) -> tuple[float, ...]:
        """Orders a vector's parts as the scenario lists them."""
        if len(value.at) < 3:
            return value.at
        layer, unit, column = value.at
        by_inputs = isinstance(self.work, NetworkWork) and self.work.course.setup.specs[layer - 1].by_inputs
        return (layer, column or math.inf, unit) if by_inputs else (layer, unit, column or math.inf)

    def _match(self, name: str, step: Step) -> list[Quantity]:
        wanted = _canonical(name)
        if found := self._names(step).get(wanted) or self._vectors(step).get(wanted):
            return found
        return self._any_case(step).get(wanted.translate(_LOWER), [])

    def _any_case_at(self, step: Step) -> dict[str, list[Quantity]]:
        """Letter case is forgiven where nothing else could be meant, but Δ is not δ."""
        folded: dict[str, list[Quantity]] = {}
        for name, values in (self._vectors(step) | self._names(step)).items():
            lower = name.translate(_LOWER)
            folded[lower] = [] if lower in folded else values
        return folded

    def _holders(self, name: str) -> Iterator[list[Quantity]]:
        step = 1
        while step <= SEARCHED and self.work.reach(step) == step:
            if found := self._match(name, step):
                yield found
            step += 1

    def _anywhere(self, name: str) -> list[Quantity]:
        holders = self._holders(name)
        if first := next(holders, None):
            if not next(holders, None) and self.work.reach(SEARCHED + 1) <= SEARCHED:
                return first
        elif not (first := self._match(name, self._first_update)):
            if found := self._match(name, 0) or self._match(name, "final"):
                return found
            raise Problem(self._unknown(name, None))
        cause = say("{name} has a value at more than one step.", "{name} 在不止一步中出现。", name=quoted(name))
        remedy = say("Add the step, as in `{id}`.", "请加上步号，如 `{id}`。", id=f"{name}@{first[0].step}")
        raise Problem(Fault(cause, remedy))

    def _in_history(self, name: str) -> list[Quantity]:
        """W(2): the weights after two changes or two steps, in a scenario whose notation has such a history."""
        work, match = self.work, re.fullmatch(r"(.+)\(([0-9]{1,9})\)", canonical(name))
        if not (match and isinstance(work, NetworkWork) and work.course.names.one_layer):
            return []
        course, wanted = work.course, int(match[2])
        if match[1].lower() != canonical(course.names.symbols["history"]).lower():
            return []
        last, run = work.reach(END), course.run
        if wanted > (last if course.counts_steps else run.last.updates):
            cause = say("There is no {name}.", "没有 {name}。", name=quoted(name))
            raise Problem(Fault(cause, say("The last is {w}.", "最后一个是 {w}。", w=course.weights_name(run.last))))
        if course.counts_steps:  # Within a batch, the weights are still those that the last update left.
            step = last if wanted == last else run.before(wanted + 1).step
        else:
            step = bisect_left(range(last), wanted, key=lambda done: run.before(done + 1).updates)
        return self._match(plain(course.whole_name("weight", 1)), step)

    def _unknown(self, name: str, step: Step | None) -> Fault:
        typed = name if step is None else f"{name}@{step}"
        cause = say("There is no value {id}.", "没有 {id} 这个值。", id=quoted(typed))
        here = self.at(self._first_update if step is None else step).values()
        names = {canonical(value.name): value.name for value in here}
        if step == "final":  # The whole results come first, and the samples are none of them.
            results = {canonical(value.name): value.name for value in here if not value.given}
            names = {group: group for group in self._groups(step)} | results
        close = nearest(canonical(name), names)
        if step is not None and (other := self._match(name, self._first_update)):
            return Fault(cause, _meant(f"{name}@{other[0].step}"))
        if close:
            return Fault(cause, _meant(names[close] + typed[len(name) :]))
        return Fault(cause, say("The names are {names}.", "可用的名称有 {names}。", names=_few(names.values(), 24)))


@lru_cache(4096)
def _vector_names(symbol: Symbol) -> set[str]:
    """The symbol less its units' numbers, less its sample's, and less both."""
    whole = replace(symbol, indices=tuple(index for index in symbol.indices if not index.isdigit()))
    return {canonical(plain(s)) for s in (whole, replace(whole, argument=""), replace(symbol, argument=""))}


def _measure(work: AprioriWork, name: str, step: Step | None) -> Quantity:
    if (value := work.find(name)) is None:
        word, bracket, rest = name.partition("(")
        remedy: Phrase = say(
            "Write, say, count(A,B), support(A,B) or confidence(A => B).",
            "例如可写成 count(A,B)、support(A,B) 或 confidence(A => B)。",
        )
        if bracket and word.lower() not in ROLES and (close := nearest(word, ROLES)):
            remedy = _meant(f"{close}({rest}")
        raise Problem(Fault(say("There is no value {id}.", "没有 {id} 这个值。", id=quoted(name)), remedy))
    if step not in (None, "final", value.step):
        cause = say(
            "{name} is not worked out at step {n}.", "{name} 不是在第 {n} 步算出的。", name=quoted(name), n=step
        )
        raise Problem(Fault(cause, _meant(value.id)))
    return value


def _meant(name: str) -> Phrase:
    return suggestion(name, [name])


def _few(names: Iterable[str], most: int = 12) -> Phrase:
    listed = list(names)
    return join([*listed[:most], *["…"] * (len(listed) > most)])
