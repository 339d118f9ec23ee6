"""Arrays that write down the numpy calls made on them, so that those can be made again with nothing in between.

For a layer of a few dozen units, the Python around numpy takes twice as long as numpy itself.
"""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin

from nnstep.terms.emit import Program


class Tape(Program):
    def take(self, source: str, example: Any) -> Taped:
        """An array that the function gets from its arguments."""
        self.lines.append(f"v{len(self.lines)} = {source}")
        return Taped(self, f"v{len(self.lines) - 1}", example)

    def name(self, thing: Any) -> str:
        """How the code refers to an array, a list of them, or anything constant."""
        if isinstance(thing, Taped):
            return thing.name
        if isinstance(thing, list | tuple) and any(isinstance(part, Taped) for part in thing):
            return f"[{', '.join(map(self.name, thing))}]"
        self.space[name := f"c{len(self.space)}"] = thing
        return name

    def call(self, function: Callable[..., Any], *arguments: Any, **options: Any) -> Taped:
        parts = [*map(self.name, arguments), *(f"{key}={self.name(value)}" for key, value in options.items())]
        example = function(*map(_example, arguments), **options)
        return self.take(f"{self.name(function)}({', '.join(parts)})", example)


def _example(thing: Any) -> Any:
    if isinstance(thing, list | tuple):
        return type(thing)(map(_example, thing))
    return thing.example if isinstance(thing, Taped) else thing


class Taped(NDArrayOperatorsMixin):
    def __init__(self, tape: Tape, name: str, example: Any) -> None:
        self.tape, self.name, self.example, self.shape = tape, name, example, example.shape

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
        return self.tape.take(f"{self.name}.T", self.example.T)
