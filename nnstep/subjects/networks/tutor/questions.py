"""What a quiz and an answer sheet ask about a network."""

from __future__ import annotations

from dataclasses import replace

from nnstep.core.maths import Symbol
from nnstep.core.text import say
from nnstep.page.work import END
from nnstep.subjects.networks.tutor.lookup import is_prediction
from nnstep.terms.term import Quantity
from nnstep.tutor.questions import Question, Questions


class NetworkQuestions(Questions):
    def question(self, value: Quantity) -> Question:
        question = super().question(value)
        again = value.step == "final" and isinstance(value.symbol, Symbol) and not value.symbol.argument
        new = say("{name} (new)", "{name}（新）", name=value.symbol)
        return replace(question, prompt=new) if again or value.role == "weight" else question

    def at_the_end(self) -> list[Quantity]:
        """The predictions, and the learned weights. After a single step those are that step's."""
        again = self.work.reach(END) > 1
        return [value for value in self.work.values("final") if is_prediction(value) or (again and _is_learned(value))]


def _is_learned(value: Quantity) -> bool:
    return isinstance(value.definition, Quantity) and not value.definition.given
