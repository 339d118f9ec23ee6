"""The keys of every scenario, and the check that reports all of a file's mistakes at once."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from nnstep.core.problem import Fault, Problem, nearest, quoted, refuse, suggestion
from nnstep.core.text import Phrase, bilingual, plain, say
from nnstep.scenario.document import fold, lookalike, lookalike_fault
from nnstep.scenario.fields import Name, Words, choosing, counting, described, under

if TYPE_CHECKING:
    from pydantic_core import ErrorDetails


class Unreadable(AttributeError):
    """A check asked for a key whose own mistake is already reported."""


class Group(BaseModel):
    """A mapping with fixed keys, in any letter case. A field's description is its entry in the manual."""

    model_config = ConfigDict(extra="forbid", defer_build=True)

    @model_validator(mode="wrap")
    @classmethod
    def _known_keys(cls, data: Any, read: Callable[[Any], Any]) -> Any:
        if not isinstance(data, dict) or data.keys() <= cls.model_fields.keys():
            return read(data)
        known, faults, misspelt = _sort_keys(cls, data)
        try:
            group = read(known)
        except ValidationError as error:
            faults += [f for f in _faults(error) if not (f.key and f.key[0] in misspelt)]
        refuse(faults)
        return group

    def gives(self, key: str) -> bool:
        """Whether the user wrote this key, rather than leaving it to its default."""
        return key in self.model_fields_set

    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any:
            if name in type(self).model_fields:
                raise Unreadable(name)
            return super().__getattr__(name)


class Keys(Group):
    """Keys of every scenario."""

    format: Annotated[int, counting(1, 1)] = Field(1, description="The version of this file format.")
    algorithm: Name
    title: Words = Field("", description="The lesson's title: text, or `{en: …, zh: …}`.")
    about: Words = Field("", description="What the example shows, printed at the top.")
    source: Words = Field("", description="Where the example comes from.")
    language: Annotated[str, choosing("en", "zh")] = Field(
        "", description="The lesson's language. `--lang` overrides it; without either, the locale decides."
    )
    names: dict[str, dict[Annotated[str, choosing("en", "zh")], Name]] = Field(
        {}, description="What to display for an item or input in each language: `{牛奶: {en: milk}}`."
    )
    digits: Annotated[int, counting(0, 12)] = Field(4, description="Decimals shown. Never changes a result.")
    slip: Name = Field("", description="A mistake to make on purpose, by the name that `check` gives it.")
    vary: Any = Field(None, description="The ranges from which `make` draws its variants.")

    def display(self, name: str) -> Phrase:
        """An item's or input's name in the reader's language."""
        names = self.names.get(name)
        return bilingual(names.get("en", name), names.get("zh", name)) if names else name


G = TypeVar("G", bound=Group)


def read_keys(
    model: type[G], data: dict[str, Any], checks: Sequence[Callable[[G], Iterable[Fault]]] = ()
) -> G:
    """The data as this model.

    Checks that compare keys run even when other keys are wrong; one that needs a wrong key stops there.
    """
    known, faults, broken = _sort_keys(model, data)
    try:
        keys = model.model_validate(known)
    except ValidationError as error:
        faults += [fault for fault in _faults(error) if fault.key[0] not in broken]
        broken |= {str(fault.key[0]) for fault in faults if fault.key}
        keys = model.model_construct()
        for name in known.keys() - broken:
            model.__pydantic_validator__.validate_assignment(keys, name, known[name])
    for name in broken & model.model_fields.keys():
        keys.__dict__.pop(name, None)
        keys.model_fields_set.add(name)
    for check in checks:
        try:
            faults.extend(check(keys))
        except Unreadable:
            continue
        except Problem as problem:
            faults += problem.faults
    refuse({(fault.key, fault.line, plain(fault.cause)): fault for fault in faults}.values())
    return keys


def _sort_keys(model: type[Group], data: dict[str, Any]) -> tuple[dict[str, Any], list[Fault], set[str]]:
    """The keys that the model knows; a fault for each other; and the keys that those were meant to be."""
    known, faults, misspelt = dict[str, Any](), list[Fault](), set[str]()
    for key, value in data.items():
        if fold(key) in known:
            cause = say("{key} is given twice.", "{key} 出现了两次。", key=quoted(key))
            faults.append(Fault(cause, say("Remove one.", "请删去一个。"), (key,)))
        elif fold(key) in model.model_fields:
            known[fold(key)] = value
        else:
            faults.append(_unknown(model, key, data))
            misspelt |= {nearest(key.split("：")[0], model.model_fields) or ""} - set(map(fold, data))
    return known, faults, misspelt


def _unknown(model: type[Group], key: str, data: dict[str, Any]) -> Fault:
    if found := lookalike(key):
        return lookalike_fault(found, (key,))
    if ":" in key:
        cause = say("{key} has no space after its colon.", "{key} 的冒号后面没有空格。", key=quoted(key))
        return Fault(
            cause, say("Write `{fixed}`.", "请写成 `{fixed}`。", fixed=key.replace(":", ": ")), (key,)
        )
    if not issubclass(model, Keys):
        cause = say("{key} is not a key here.", "这里没有 {key} 这个键。", key=quoted(key))
        return Fault(cause, suggestion(key, model.model_fields), (key,))
    algorithm = next((str(value) for name, value in data.items() if fold(name) == "algorithm"), "")
    cause = say(
        "{key} is not a key of {name}.", "{name} 没有 {key} 这个键。", key=quoted(key), name=quoted(algorithm)
    )
    remedy: Phrase = say(
        "Remove it. `nnstep schema` lists the keys.", "请删去它；`nnstep schema` 会列出所有的键。"
    )
    return Fault(
        cause, suggestion(key, model.model_fields) if nearest(key, model.model_fields) else remedy, (key,)
    )


def _faults(error: ValidationError) -> Iterator[Fault]:
    for detail in error.errors(include_url=False):
        key = tuple(part for part in detail["loc"] if part != "[key]")
        if isinstance(problem := detail.get("ctx", {}).get("error"), Problem):
            yield from under(key, problem.faults)
        else:
            yield Fault(*_explained(detail), key)


def _explained(detail: ErrorDetails) -> tuple[Phrase, Phrase]:
    kind, found = detail["type"], detail["input"]
    if kind == "missing":
        cause = say("{key} is missing.", "缺少 {key}。", key=quoted(detail["loc"][-1]))
        return cause, say("Add it. `nnstep new` writes an example.", "请补上；`nnstep new` 可以生成示例。")
    if kind == "too_short":
        return say("This is empty.", "这里是空的。"), say("Give at least one entry.", "请至少写一项。")
    if kind == "too_long":
        cause = say("The limit is {n} entries.", "最多只能有 {n} 项。", n=detail["ctx"]["max_length"])
        return cause, say("Use fewer.", "请减少一些。")
    if isinstance(found, str) and (wide := lookalike(found)):
        fault = lookalike_fault(wide)
        return fault.cause, fault.remedy
    if kind.startswith(("list", "tuple")):
        cause = say(
            "Expected a list, but found {found}.", "这里应为列表，却是 {found}。", found=described(found)
        )
        return cause, say(
            "Write [a, b], or start each line with `- `.", "请写成 [a, b]，或每行以 `- ` 开头。"
        )
    cause = say(
        "Expected keys and values, but found {found}.",
        "这里应为键和值，却是 {found}。",
        found=described(found),
    )
    return cause, say(
        "Write {{key: value}}, with a space after the colon.", "请写成 {{键: 值}}，冒号后要有空格。"
    )
