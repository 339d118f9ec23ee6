"""The keys that both algorithms have: a list of layers, and a layer's window."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Annotated, Any, ClassVar

from nnstep.core.numbers import keyboard
from nnstep.core.problem import quoted, suggestion
from nnstep.reading import printed
from nnstep.reading.document import Document, fold
from nnstep.reading.group import Group, read_keys
from nnstep.toolkit import Fault, HandKeys, key, say
from nnstep.toolkit import fields as f

LONGEST = 10_000_000
"""The most that a side, a count of units or a vocabulary can be."""
Pair = tuple[int, int]
WINDOW = "stride padding dilation"

_POOLS = {
    "max": ("maximum", "最大", "最大池化"),
    "average": ("avg", "mean", "平均", "平均池化"),
    "min": ("minimum", "最小", "最小池化"),
}
_SIDES_SCHEMA = {"anyOf": [{"type": ["integer", "string"]}, f.list_of({"type": "integer"})]}


def sides(value: Any, least: int, most_sides: int) -> tuple[int, ...]:
    """Whole numbers, from [32, 32, 3], 32×32×3 or 32x32x3."""
    cells = [side for cell in printed.cells(value) for side in re.split("[×xX*]", keyboard(str(cell)))]
    if not 1 <= len(cells) <= most_sides:
        what = say("at most {n} whole numbers", "至多 {n} 个整数", n=most_sides)
        f.expected(what, value, "[32, 32, 3]" if most_sides > 2 else "3, [3, 5]")
    read = f.whole(least, LONGEST)
    return tuple(f.each(read, enumerate(map(str.strip, cells)))) if cells[1:] else (read(cells[0]),)


def pair(least: int, *words: str) -> f.Reading:
    """One number for both directions, or [rows, columns]; or one of these words."""

    def read(value: Any) -> Pair | str:
        if words and isinstance(value, str) and value.isalpha():
            word = f.choice(*words, also={"all": ("global", "全局")} if "all" in words else {})(value)
            return (0, 0) if word == "valid" else word
        found = sides(value, least, 2)
        return found[0], found[-1]

    return f.reading(read, _SIDES_SCHEMA)


class Layer(Group):
    """What a layer of either algorithm may have."""

    takes: ClassVar[Mapping[str, str]]
    """Each kind of layer, by the key that makes it one, with the other keys that it may have."""
    bare: ClassVar[Mapping[str, Mapping[str, str]]]
    """The layers that can be written as one word."""

    name: f.Words = key("", "What the lesson calls the layer, such as C1.", also="名称")
    pool: Annotated[str, f.choosing(*_POOLS, also=_POOLS)] = key("", "A pooling layer.", also="pooling 池化")
    size: Annotated[Pair | str, pair(1, "all")] = key(
        (2, 2),
        "The window: a number, or [rows, columns]. A pool's is 2 by default, and may be `all`.",
        also="kernel_size pool_size 大小",
    )
    stride: Annotated[Pair | None, pair(1)] = key(None, "Default 1, and for a pool its size.", also="strides 步长")
    padding: Annotated[Pair | str, pair(0, "same", "valid", "full")] = key(
        (0, 0), "The zeros added on each side; or `same`, `valid` or `full`.", also="pad 填充"
    )
    dilation: Annotated[Pair, pair(1)] = key((1, 1), "How far apart the window's cells are.", also="膨胀率 空洞率")
    round_up: f.Flag | None = key(None, "For this pool, in place of the scenario's.", also="ceil_mode")

    @property
    def kind(self) -> str:
        return next((kind for kind in self.takes if self.gives(kind)), "")

    @property
    def moves(self) -> Pair:
        """The stride, as given or by default."""
        return self.stride or (self.size if self.pool and not isinstance(self.size, str) else (1, 1))

    def disagreements(self) -> Iterator[Fault]:
        if not self.kind:
            if not self.unreadable & self.takes.keys():
                cause = say("This layer does not say what kind it is.", "没有写明这是哪一种层。")
                yield Fault(cause, suggestion("", self.takes))
            return
        allowed = {"name", self.kind, *self.takes[self.kind].split()}
        if self.pool and self.size == "all":
            allowed -= set(WINDOW.split())
        for name in (name for name in self.keys if self.gives(name) and name not in allowed):
            cause = say(
                "This {kind} layer cannot have {key}.",
                "这个 {kind} 层不能有 {key}。",
                kind=quoted(self.kind),
                key=quoted(name),
            )
            remedy = say("Remove it, or begin another layer with `-`.", "请删去它，或用 `-` 另起一层。")
            yield Fault(cause, remedy, (name,))


def layer_list(model: type[Layer], most: int) -> f.Reading:
    def read(value: Any) -> Layer:
        if isinstance(value, str):
            value = model.bare[f.choice(*model.bare)(value)]
        return read_keys(model, value, [model.disagreements])

    one = f.Reading(read, lambda: {"anyOf": [model.schema(), {"enum": list(model.bare)}]})
    return f.Reading(partial(_at_least_one, f.listing(one, most).read), lambda: f.list_of(one.schema))


def _at_least_one(read: Callable[[Any], Any], value: Any) -> Any:
    if not value or not isinstance(value, list):
        f.expected(say("a list of layers", "各层的列表"), value or "", "[{pool: max, size: 2}]")
    return read(value)


class LayeredKeys(HandKeys):
    layer_keys: ClassVar[type[Layer]]

    round_up: f.Flag = key(
        False,
        say(
            "Round a pooled size up, keeping a window that hangs over the edge.",
            "池化后的尺寸向上取整，即保留超出边界的窗口。",
        ),
        also="ceil_mode 向上取整",
    )

    def rounds_up(self, layer: Layer) -> bool:
        return bool(layer.pool) and (self.round_up if layer.round_up is None else layer.round_up)

    @classmethod
    def with_own_names(cls, document: Document) -> Document:
        """Each layer's keys too."""
        document = super().with_own_names(document)
        for name, entries in document.data.items():
            for place, layer in enumerate(entries if fold(name) == "layers" and isinstance(entries, list) else ()):
                if isinstance(layer, dict):
                    document = document.renamed(partial(cls.layer_keys.own_name, data=layer), (name, place))
        return document
