"""The scenario's JSON Schema, built from the same keys that are checked."""

from __future__ import annotations

from typing import Any

from nnstep.engines.networks.rules import RULES
from nnstep.scenario.apriori.keys import AprioriKeys
from nnstep.scenario.keys import Keys
from nnstep.scenario.networks.keys import BackpropKeys, EnsembleKeys, keys_of


def key_models() -> dict[str, type[Keys]]:
    networks: dict[str, type[Keys]] = {name: keys_of(name) for name in (*RULES, "backprop", "forward")}
    return networks | {"ensemble": EnsembleKeys, "apriori": AprioriKeys}


def scenario_schema() -> dict[str, Any]:
    schemas = {name: model.schema() for name, model in key_models().items()}
    schemas["ensemble"]["properties"] = BackpropKeys.schema()["properties"] | schemas["ensemble"]["properties"]
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "nnstep scenario",
        "type": "object",
        "required": ["algorithm"],
        "properties": {"algorithm": {"enum": list(schemas)}},
        "allOf": [{"if": {"properties": {"algorithm": {"const": name}}}, "then": s} for name, s in schemas.items()],
    }
