"""The key `activation`: a name, or an expression in net; one for a layer, or one a unit."""

from __future__ import annotations

import re
from functools import lru_cache
from itertools import accumulate
from typing import Annotated, Any, TypeAlias

from nnstep.core.text import say
from nnstep.reading import fields as f
from nnstep.reading.other_names import meant
from nnstep.subjects.networks.activations import NAMES, OTHER_NAMES, SGN
from nnstep.subjects.networks.reading.values import PerUnit
from nnstep.terms.derivatives import differentiated
from nnstep.terms.expression import Expression, parse, tokens_of, variables_in
from nnstep.terms.names import outside_brackets
from nnstep.terms.term import ZERO

DEEPEST = 6
"""Brackets within brackets. The generated code doubles with each."""
_VARIABLES = ("net", "z", "x", "n", "u", "v")
"""What books call the one variable."""
_LEFT_SIDE = re.compile(r"^\s*\w+\s*(\(\s*\w+\s*\))?\s*[=＝]")
_NAME = f.choosing(*NAMES, SGN, also=OTHER_NAMES)


@lru_cache(64)
def expression_of(text: str) -> Expression:
    tokens = tokens_of(text[:1000])
    expression = parse(text, [next((name for name in _VARIABLES if name in tokens), "net")])
    if not variables_in(expression):
        cause = say("This activation does not depend on net.", "这个激活函数与 net 无关。")
        f.reject(cause, say("Write, say, `2*net`.", "例如写成 `2*net`。"))
    if max(accumulate((token == "(") - (token == ")") for token in tokens)) > DEEPEST:
        cause = say("Its brackets are over {n} deep.", "括号嵌套超过了 {n} 层。", n=DEEPEST)
        f.reject(cause, say("Write a simpler one.", "请写得简单一些。"))
    return expression


def is_flat(text: str) -> bool:
    return differentiated(expression_of(text)) is ZERO


def _one(value: Any) -> str:
    """A name; or else an expression, as it was typed."""
    text = _LEFT_SIDE.sub("", value).strip() if isinstance(value, str) else ""
    is_worded = not (re.search("[*+/^(|×·]", text) or set(tokens_of(text[:1000])) & set(_VARIABLES))
    if is_worded or meant(text, dict.fromkeys((*NAMES, SGN), ()) | OTHER_NAMES):
        return str(_NAME.read(text or value))
    expression_of(text)
    return text


def _per_unit(value: Any) -> PerUnit:
    if not (isinstance(value, list) and value):
        return PerUnit((_one(value),), shared=True)
    if all(isinstance(entry, str) for entry in value):  # YAML splits [max(0, net), tanh] at every comma.
        value = [part.strip() for part in outside_brackets(", ".join(value), "[,，、]")]
    return PerUnit(tuple(f.each(_one, enumerate(value))), shared=False)


_SCHEMA = f.one_or_list({"anyOf": [_NAME.schema, {"type": "string", "pattern": r"\b(net|[zxnuv])\b"}]})
Activations: TypeAlias = Annotated[PerUnit | None, f.reading(_per_unit, _SCHEMA)]
