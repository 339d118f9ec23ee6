"""A mapping with fixed keys, declared as a class, and read so that all its mistakes are reported at once.

Messages need both languages and the text as typed, so each kind of value has a reader of our own (see
`fields`). What a validation library would add to those is this file, and loading one takes longer than a lesson.
"""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterable, Sequence
from functools import cache, cached_property, partial
from types import NoneType, UnionType
from typing import Annotated, Any, ClassVar, TypeVar, Union, get_args, get_origin

from nnstep.core.problem import Fault, Problem, given_twice, nearest, quoted, refuse, suggestion
from nnstep.core.text import Phrase, plain, say
from nnstep.reading import fields as f
from nnstep.reading.document import fold, lookalike, lookalike_fault


class Unreadable(AttributeError):
    """A check asked for a key whose own mistake is already reported."""


class Key:
    """One key of a group. Its annotation says how it is read, and its description is its entry in the manual."""

    def __init__(self, default: Any, description: str) -> None:
        self.default, self.description = default, description

    def __set_name__(self, owner: type, name: str) -> None:
        self.owner, self.name = owner, name

    def __get__(self, group: Group | None, owner: type) -> Any:
        if group is not None and (self.default is ... or self.name in group.unreadable):
            raise Unreadable(self.name)
        return self.default

    @cached_property
    def reading(self) -> f.Reading:
        return _reading(_annotations(self.owner)[self.name])


@cache
def _annotations(owner: type) -> dict[str, Any]:
    return inspect.get_annotations(owner, eval_str=True)


def key(default: Any = ..., description: str = "") -> Any:
    """Declare a key. With no default it is required."""
    return Key(default, description)


class Group:
    keys: ClassVar[dict[str, Key]] = {}
    unreadable: frozenset[str] = frozenset()

    def __init_subclass__(cls) -> None:
        declared = (pair for base in reversed(cls.__mro__) for pair in vars(base).items())
        cls.keys = {name: entry for name, entry in declared if isinstance(entry, Key)}

    def __init__(self, **values: Any) -> None:
        vars(self).update(values)

    def gives(self, name: str) -> bool:
        """Whether the user wrote this key, rather than leaving it to its default."""
        return name in vars(self) or name in self.unreadable

    @classmethod
    def schema(cls) -> dict[str, Any]:
        properties = {name: key.reading.schema | {"description": key.description} for name, key in cls.keys.items()}
        required = [name for name, key in cls.keys.items() if key.default is ...]
        return {"type": "object", "properties": properties, "required": required, "additionalProperties": False}


G = TypeVar("G", bound=Group)


def read_keys(model: type[G], data: Any, checks: Sequence[Callable[[G], Iterable[Fault]]] = ()) -> G:
    """The data as this group, with its keys in any letter case.

    Checks that compare keys run even when other keys are wrong; one that needs a wrong key stops there.
    """
    values, faults, unreadable = dict[str, Any](), list[Fault](), set[str]()
    for typed, value in f.mapping(data).items():
        if (name := fold(typed)) not in model.keys:
            faults.append(_unknown(model, typed, data))
            unreadable |= {nearest(typed.split("：")[0], model.keys) or ""} - set(map(fold, data))
        elif name in values:
            cause = given_twice(typed)
            faults.append(Fault(cause, say("Remove one.", "请删去一个。"), (typed,)))
        else:
            try:
                values[name] = model.keys[name].reading.read(value)
            except Problem as problem:
                faults += f.under((name,), problem.faults)
                unreadable.add(name)
    group = model(**values)
    group.unreadable = frozenset(unreadable)
    faults += [_missing(name) for name, key in model.keys.items() if key.default is ... and not group.gives(name)]
    for check in checks:
        try:
            faults.extend(check(group))
        except Unreadable:
            continue
        except Problem as problem:
            faults += problem.faults
    refuse({(fault.key, fault.line, plain(fault.cause)): fault for fault in faults}.values())
    return group


def reading_group(model: type[Group]) -> f.Reading:
    return f.Reading(partial(read_keys, model), model.schema)


def _reading(annotation: Any) -> f.Reading:
    origin, parts = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        reading: f.Reading = parts[1]
        return reading
    if origin in (Union, UnionType):
        return _reading(next(part for part in parts if part is not NoneType))
    if origin is dict:
        return f.keyed(_reading(parts[1]), None if parts[0] is str else _reading(parts[0]))
    return f.reading(lambda value: value, {}) if annotation is Any else reading_group(annotation)


def _missing(name: str) -> Fault:
    cause = say("{key} is missing.", "缺少 {key}。", key=quoted(name))
    return Fault(cause, say("Add it. `nnstep new` writes an example.", "请补上；`nnstep new` 可以生成示例。"), (name,))


def _unknown(model: type[Group], key: str, data: dict[str, Any]) -> Fault:
    if found := lookalike(key):
        return lookalike_fault(found, (key,))
    if ":" in key:
        cause = say("{key} has no space after its colon.", "{key} 的冒号后面没有空格。", key=quoted(key))
        return Fault(cause, say("Write `{fixed}`.", "请写成 `{fixed}`。", fixed=key.replace(":", ": ")), (key,))
    if "algorithm" not in model.keys:
        cause = say("{key} is not a key here.", "这里没有 {key} 这个键。", key=quoted(key))
        return Fault(cause, suggestion(key, model.keys), (key,))
    algorithm = next((str(value) for name, value in data.items() if fold(name) == "algorithm"), "")
    cause = say("{key} is not a key of {name}.", "{name} 没有 {key} 这个键。", key=quoted(key), name=quoted(algorithm))
    remedy: Phrase = say("Remove it. `nnstep schema` lists the keys.", "请删去它；`nnstep schema` 会列出所有的键。")
    return Fault(cause, suggestion(key, model.keys) if nearest(key, model.keys) else remedy, (key,))
