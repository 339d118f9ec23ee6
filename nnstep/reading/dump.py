"""A scenario's data as YAML that a person can read and edit."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import yaml

from nnstep.core.text import Language, Phrase, plain


class _Dumper(yaml.SafeDumper):
    """Writes each scalar as its own text, which is how scenarios are read."""

    yaml_implicit_resolvers: dict[Any, Any] = {}

    def ignore_aliases(self, data: Any) -> bool:
        return True


def _list(dumper: _Dumper, items: list[Any]) -> yaml.Node:
    flat = not any(isinstance(item, list | dict) for item in items)
    return dumper.represent_sequence("tag:yaml.org,2002:seq", items, flow_style=flat)


def _mapping(dumper: _Dumper, pairs: dict[str, Any]) -> yaml.Node:
    short = "algorithm" not in pairs and "weights" not in pairs and len(str(pairs)) < 90
    return dumper.represent_mapping("tag:yaml.org,2002:map", pairs.items(), flow_style=short)


_Dumper.add_representer(list, _list)
_Dumper.add_representer(dict, _mapping)
_Dumper.add_representer(type(None), lambda dumper, _: dumper.represent_str("~"))


def comments(lines: Iterable[Phrase], language: Language) -> bytes:
    return "".join(f"# {plain(line, language)}\n" for line in lines).encode()


def dump(data: dict[str, Any]) -> bytes:
    """The data holds text, lists and mappings, as a Document's does."""
    return yaml.dump(data, Dumper=_Dumper, allow_unicode=True, sort_keys=False, width=110).encode()
