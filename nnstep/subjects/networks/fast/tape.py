"""Arrays that write down the numpy calls made on them, so that those can be made again with nothing between.

For a layer of a few dozen units, the Python around numpy takes twice as long as numpy itself. For a large
batch, so does asking the system for each intermediate array, so those are kept and used again.
"""

from __future__ import annotations

import operator
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin

from nnstep.subjects.networks.fast.emit import Program

LARGE = 8192
"""An intermediate array of this many cells is worth keeping."""


class _Line(NamedTuple):
    name: str
    source: str
    reads: frozenset[str]
    """The lines whose memory it reads."""
    layout: tuple[tuple[int, ...], Any] | None
    """The shape and order of its result, if that can be written to a kept array."""
    in_place: bool


class Tape:
    def __init__(self) -> None:
        self._program, self._lines = Program(), list[_Line]()

    def take(self, source: str, example: Any, view_of: Taped | None = None) -> Taped:
        """An array that the function gets from its arguments, or a view of another."""
        self._lines.append(_Line(name := f"v{len(self._lines)}", source, frozenset(), None, False))
        return Taped(self, name, example, name if view_of is None else view_of.owner)

    def call(self, function: Callable[..., Any], *arguments: Any, **options: Any) -> Taped:
        parts = [*map(self.name, arguments), *(f"{key}={self.name(value)}" for key, value in options.items())]
        example = function(*map(_example, arguments), **options)
        source, cellwise = f"{self.name(function)}({', '.join(parts)})", isinstance(function, np.ufunc)
        kept = (cellwise or function is np.dot) and example.size >= LARGE and example.dtype == float
        layout = (example.shape, "C" if example.flags.c_contiguous else "F") if kept else None
        reads = frozenset(array.owner for array in _arrays(arguments))
        self._lines.append(_Line(name := f"v{len(self._lines)}", source, reads, layout, cellwise))
        return Taped(self, name, example, arguments[0].owner if function is operator.getitem else name)

    def name(self, thing: Any) -> str:
        """How the code refers to an array, a list of them, or anything constant."""
        if isinstance(thing, Taped):
            return thing.name
        if isinstance(thing, list | tuple) and any(isinstance(part, Taped) for part in thing):
            return f"[{', '.join(map(self.name, thing))}]"
        self._program.space[name := f"c{len(self._program.space)}"] = thing
        return name

    def function(self, results: dict[Any, Any]) -> Callable[..., Any]:
        """The recorded calls as a function of (state, data), which returns such a dictionary of new arrays."""
        returned = {array.owner for array in _arrays(results.values())}
        last_read = {owner: line.name for line in self._lines for owner in line.reads}
        held, spare = dict[str, tuple[Any, str]](), defaultdict[Any, list[str]](list)

        def release(line: _Line) -> None:
            for owner in sorted(line.reads):
                if last_read[owner] == line.name and owner in held:
                    layout, buffer = held.pop(owner)
                    spare[layout].append(buffer)

        for line in self._lines:
            source = line.source
            if line.in_place:
                release(line)
            if line.layout and line.name not in returned:
                shape, order = line.layout
                buffer = spare[line.layout].pop() if spare[line.layout] else self.name(np.empty(shape, order=order))
                held[line.name], source = (line.layout, buffer), f"{source[:-1]}, out={buffer})"
            release(line)
            self._program.lines.append(f"{line.name} = {source}")
        return self._program.function("{" + ", ".join(f"{k!r}: {self.name(v)}" for k, v in results.items()) + "}")


def _arrays(things: Iterable[Any]) -> Iterator[Taped]:
    for thing in things:
        yield from _arrays(thing) if isinstance(thing, list | tuple) else [thing] if isinstance(thing, Taped) else ()


def _example(thing: Any) -> Any:
    if isinstance(thing, list | tuple):
        return type(thing)(map(_example, thing))
    return thing.example if isinstance(thing, Taped) else thing


class Taped(NDArrayOperatorsMixin):
    def __init__(self, tape: Tape, name: str, example: Any, owner: str) -> None:
        self.tape, self.name, self.example, self.shape = tape, name, example, example.shape
        self.owner = owner
        """The line whose memory it is: its own, unless it is a view."""

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *operands: Any, **options: Any) -> Taped:
        if ufunc is np.matmul:  # `dot` is the same product, and quicker on thin matrices.
            return self.tape.call(np.dot, *operands)
        # numpy is quickest with a single number as an array of no dimensions.
        lean = [o if isinstance(o, Taped) or np.size(o) > 1 else np.array(o, float).reshape(()) for o in operands]
        return self.tape.call(ufunc if method == "__call__" else getattr(ufunc, method), *lean, **options)

    def __array_function__(self, function: Any, types: Any, arguments: Any, options: Any) -> Taped:
        return self.tape.call(function, *arguments, **options)

    def __getitem__(self, index: Any) -> Taped:
        return self.tape.call(operator.getitem, self, index)

    @property
    def T(self) -> Taped:
        return self.tape.take(f"{self.name}.T", self.example.T, self)
