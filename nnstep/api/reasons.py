"""`nnstep.why`, and what it returns."""

from __future__ import annotations

from typing import Any

from nnstep.api.common import Displayed, Scenario, document_of
from nnstep.core.text import Language
from nnstep.page.blocks import Handout
from nnstep.reading.fields import whole
from nnstep.tutor.opening import open_for_id
from nnstep.tutor.why import DEEPEST, DEPTH, Explanation, explain


class Why(Displayed):
    """Where a value comes from. Its fields are those of `why --format json`."""

    def __init__(self, explanation: Explanation, language: Language) -> None:
        self._explanation, self._language = explanation, language
        self.record = record = explanation.data(language)
        self.subject: str = record["subject"]
        self.values: list[dict[str, Any]] = record["values"]
        self.reasons: list[str] = record["reasons"]
        self.kept: bool | None = record.get("kept")

    def _handout(self) -> Handout:
        return self._explanation.handout(self._language)

    def __repr__(self) -> str:
        return f"<nnstep.Why: {self.subject}>"


def why(scenario: Scenario, id: str, *, depth: int = DEPTH, lang: Language | None = None, **keys: Any) -> Why:
    """Explain a value, an itemset or a rule, `depth` levels back. Further keywords set the scenario's keys."""
    document, language = document_of(scenario, lang, keys)
    work, id = open_for_id(document, id)
    return Why(explain(work, id, whole(0, DEEPEST)(str(depth))), language)
