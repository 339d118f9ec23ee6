"""Variants of an ensemble: each member gets other weights, and the samples stay."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import replace
from typing import Any

from nnstep.core.problem import refuse
from nnstep.homework.search import Concessions, Dice, Fit, Miss, Recipe, idle_key
from nnstep.reading.document import Document, fold
from nnstep.subjects.networks.ensembles.reading import without_idle_keys
from nnstep.subjects.networks.ensembles.work import EnsembleWork
from nnstep.subjects.networks.homework import recipe as networks
from nnstep.subjects.networks.lesson.work import NetworkWork

Candidate = list[networks.Candidate]
_PARAMETERS = ("layers", "weights", "bias", "threshold")


class EnsembleRecipe(Recipe[Candidate]):
    def __init__(self, work: EnsembleWork, concessions: Concessions) -> None:
        self.work, vary = work, work.setups[0].keys.vary
        refuse(idle_key(key) for key in ("inputs", "targets") if vary and vary.gives(key))
        alone = (
            without_idle_keys(replace(setup.document, changed=frozenset()).with_keys({"algorithm": setup.algorithm}))
            for setup in work.setups
        )
        self.members = [
            networks.NetworkRecipe(NetworkWork.start(document), concessions, member=True) for document in alone
        ]
        self.conditions, self.negotiable = self.members[0].conditions, vary is None
        self.original = tuple(member.original for member in self.members)

    def draw(self, dice: Dice) -> Candidate:
        return [member.draw(dice) for member in self.members]

    def nudge(self, candidate: Candidate, failed: str, dice: Dice) -> Candidate:
        index = dice.below(len(candidate))
        return [*candidate[:index], self.members[index].nudge(candidate[index], failed, dice), *candidate[index + 1 :]]

    def judge(self, candidate: Candidate) -> Miss | Fit:
        verdicts = [member.judge(own) for member, own in zip(self.members, candidate, strict=True)]
        if misses := [verdict for verdict in verdicts if isinstance(verdict, Miss)]:
            first = min(misses, key=lambda miss: list(self.conditions).index(miss.condition))
            return Miss(first.condition, len(misses), sum(miss.cost for miss in misses))
        whole = EnsembleWork(replace(self.work.document, data=self.scenario(candidate)))
        if whole.result()["stopped"] == "diverged":  # Bagging trains each on other samples than it was tried on.
            return Miss("ending", cost=networks.WHOLE_RUN)
        answers: list[Hashable] = [verdict.answers for verdict in verdicts if isinstance(verdict, Fit)]
        return Fit(tuple(answers))

    def scenario(self, candidate: Candidate) -> dict[str, Any]:
        members = []
        for typed, member, own in zip(self.work.keys.members, self.members, candidate, strict=True):
            drawn = member.scenario(own)
            changed = ["layers", "learning_rate"] if member.changes_rate else ["layers"]
            members.append(_unweighted(typed) | {key: drawn[key] for key in changed})
        data = _unweighted(self.work.document.data) | {"members": members}
        spared: dict[str, Any] = without_idle_keys(Document(data)).data
        return spared

    def eased(self, concessions: Concessions, condition: str) -> Concessions | None:
        return self.members[0].eased(concessions, condition)


def _unweighted(data: dict[str, Any]) -> dict[str, Any]:
    return {fold(key): value for key, value in data.items() if fold(key) not in _PARAMETERS}
