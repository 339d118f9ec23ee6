"""Quicker forms of two of Python's own tools, for what a long lesson makes by the hundred thousand."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar, dataclass_transform

T = TypeVar("T")


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def unchanging(cls: type[T]) -> type[T]:
    """A dataclass that mypy keeps frozen. One that Python keeps frozen takes three times as long to make."""
    return dataclass(slots=True, unsafe_hash=True)(cls)


class lazy(Generic[T]):
    """A property that is worked out once. It is `cached_property` without the lock that slows it in Python 3.11."""

    def __init__(self, work_out: Callable[[Any], T]) -> None:
        self._work_out, self._name = work_out, work_out.__name__

    def __get__(self, instance: object, owner: type | None = None) -> T:
        value = self._work_out(instance)
        setattr(instance, self._name, value)
        return value
