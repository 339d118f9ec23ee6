"""What the functions of the Python interface share: how a scenario is named, and how a result is displayed."""

from __future__ import annotations

import os
from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any, TypeAlias

from nnstep.catalog import as_typed, open_document
from nnstep.core.text import Language
from nnstep.page.blocks import Handout
from nnstep.reading.document import Document
from nnstep.reading.fields import choice

Scenario: TypeAlias = str | os.PathLike[str] | Mapping[str, Any]


def as_changes(keys: Mapping[str, Any]) -> dict[str, Any]:
    """Keywords as changes to a scenario. None removes a key."""
    changes: dict[str, Any] = as_typed(keys)
    return changes | {key: None for key, value in keys.items() if value is None}


def document_of(scenario: Scenario, lang: Language | None, keys: Mapping[str, Any]) -> tuple[Document, Language]:
    choice("en", "zh")(lang or "en")
    document = open_document(scenario if isinstance(scenario, Mapping) else os.fspath(scenario), (), as_changes(keys))
    return document, lang or document.language or "en"


class Displayed(ABC):
    """It prints as text, and displays itself in a notebook."""

    @abstractmethod
    def _handout(self) -> Handout: ...

    def __str__(self) -> str:
        from nnstep.writers.terminal import as_text

        return as_text(self._handout())

    def _repr_html_(self) -> str:
        from nnstep.writers.html import fragment

        return fragment(self._handout())
