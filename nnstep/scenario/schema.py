"""The scenario's JSON Schema, built from the same keys that are checked."""

from __future__ import annotations

from typing import Any

from pydantic.json_schema import GenerateJsonSchema, models_json_schema

from nnstep.engines.networks.rules import RULES
from nnstep.scenario.apriori.keys import AprioriKeys
from nnstep.scenario.keys import Keys
from nnstep.scenario.networks.keys import BackpropKeys, EnsembleKeys, keys_of


def key_models() -> dict[str, type[Keys]]:
    networks: dict[str, type[Keys]] = {name: keys_of(name) for name in (*RULES, "backprop", "forward")}
    return networks | {"ensemble": EnsembleKeys, "apriori": AprioriKeys}


class _Plain(GenerateJsonSchema):
    """Leaves out titles, and defaults, which the descriptions give in users' terms."""

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def default_schema(self, schema: Any) -> dict[str, Any]:
        return self.generate_inner(schema["schema"])


def scenario_schema() -> dict[str, Any]:
    models = key_models()
    references, top = models_json_schema(
        [(model, "validation") for model in models.values()], schema_generator=_Plain
    )
    ensemble = top["$defs"][EnsembleKeys.__name__]
    ensemble["properties"] = top["$defs"][BackpropKeys.__name__]["properties"] | ensemble["properties"]
    return {
        "$schema": _Plain.schema_dialect,
        "title": "nnstep scenario",
        "type": "object",
        "required": ["algorithm"],
        "properties": {"algorithm": {"enum": list(models), "description": "What to work through."}},
        "allOf": [
            {"if": {"properties": {"algorithm": {"const": name}}}, "then": references[model, "validation"]}
            for name, model in models.items()
        ],
        **top,
    }
