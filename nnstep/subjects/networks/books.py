"""Each book's symbols and conventions. To add a book, add its entry: nothing else names one."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple


class Book(NamedTuple):
    """Each field is written as `name=value` pairs between spaces."""

    symbols: str = ""
    """The entries of `notation` that differ from the standard ones."""
    one_layer: str = ""
    """What a one-layer rule changes in those."""
    conventions: Mapping[str, str] = {}
    """Scenario keys, by the algorithms that they are for. Those under `*` are for every algorithm that has them."""


def pairs(text: str) -> dict[str, str]:
    return dict(pair.split("=") for pair in text.split())


_BY_KIND = "numbering=kind index_order=to-from hidden_weight=v direct_weight=u lateral_weight=s hidden_output=y"
_BY_LAYER = "numbering=layer index_order=to-from"
_SUFFIXED = "net=net_o hidden_net=net_y signal=δ_o hidden_signal=δ_y hidden_bias=b_y hidden_threshold=θ_y input=z tap=q"
_DEEP = f"{_BY_LAYER} target=y net=z output=a"
_MEAN_OF_ALL = {"*": "view=matrix", "backprop delta lms": "delta=gradient batch=all batch_mean=true"}

BOOKS = {
    "standard": Book("", "signal=r"),
    "han-kamber": Book("net=I output=O signal=Err bias=θ threshold=τ target=T rate=l"),
    "zurada": Book(
        f"{_BY_KIND} {_SUFFIXED} activation=sgn",
        "input=x net=net signal=r rate=c",
        {"perceptron hebb": "activation=sign", "delta": "activation=bipolar-sigmoid"},
    ),
    "hagan": Book(
        f"input=p target=t net=n output=a signal=s rate=α momentum=γ loss=F {_BY_LAYER}",
        "signal=e",
        {"*": "loss=squared delta=gradient"},
    ),
    "negnevitsky": Book(
        "net=X output=y target=y_d rate=α momentum=β",
        "output=Y target=Y_d signal=e",
        {"perceptron": "at_zero=1 fixed=threshold"},
    ),
    "li-hang": Book(
        f"net=z output=h target=y function=φ {_BY_LAYER}",
        "output=f signal=r",
        {"perceptron": "activation=sign at_zero=0 signal=target order=restart"},
    ),
    "zhou-zhihua": Book(
        "target=y net=β output=ŷ signal=g bias=a hidden_net=α "
        "hidden_output=b hidden_signal=e hidden_weight=v "
        "hidden_threshold=γ hidden_bias=a_h direct_weight=u lateral_weight=s momentum=μ numbering=kind "
        "threshold_outside=yes",
        "net=net signal=r bias=b",
    ),
    "engelbrecht": Book(f"{_BY_KIND} {_SUFFIXED} target=t bias_unit=yes", "net=net signal=r weight=v"),
    "duda": Book(
        "index_order=to-from target=t output=z hidden_output=y tap=q loss=J",
        "weight=a target=d output=o signal=r",
        {"perceptron": "activation=sign at_zero=0 signal=target augmented=first"},
    ),
    "ng": Book(f"{_DEEP} tap=q loss=L gradient=d rate=α momentum=β capitals=yes", "signal=r", _MEAN_OF_ALL),
    "nielsen": Book(f"{_DEEP} tap=q loss=C_x cost=C momentum=μ", "signal=r", {"*": "delta=gradient view=matrix"}),
    "pytorch": Book(
        f"{_DEEP} tap=q loss=L momentum=μ capitals=yes samples=rows first_class=0", "signal=r", _MEAN_OF_ALL
    ),
}


def conventions(book: str, algorithm: str) -> dict[str, str]:
    """The keys that a book stands for, as a scenario would have them."""
    parts = (text for names, text in BOOKS[book].conventions.items() if {"*", algorithm} & set(names.split()))
    return pairs(" ".join(parts))
