"""`book` stands for the keys that each book's bundled example spells out."""

import pytest
import yaml

from nnstep.catalog import bundled, open_work
from nnstep.subjects.networks.books import BOOKS
from nnstep.tutor.marker import marker_of
from tests.support import command, trace, values


@pytest.mark.parametrize(
    ("name", "book", "keys"),
    [
        ("hagan-backprop", "hagan", "loss delta"),
        ("lms", "hagan", "loss"),
        ("li-hang", "li-hang", "activation at_zero signal order"),
        ("negnevitsky-and", "negnevitsky", "at_zero fixed"),
        ("negnevitsky-xor", "negnevitsky", ""),
        ("zurada-perceptron", "zurada", "activation"),
        ("hebb", "zurada", "activation"),
        ("delta", "zurada", "activation"),
        ("elman", "engelbrecht", ""),
    ],
)
def test_a_book_means_the_conventions_of_its_example(name, book, keys):
    spelled = yaml.safe_load(bundled()[name].read_bytes())
    short = {key: value for key, value in spelled.items() if key not in ("notation", *keys.split())}
    assert trace(short | {"book": book}) == trace(name)


@pytest.mark.parametrize("book", BOOKS)
def test_every_book_runs_every_algorithm(book):
    samples = [{"x": [1, 2], "d": 1}, {"x": [2, -1], "d": 1}]
    for algorithm in ("perceptron", "delta", "lms", "backprop"):
        weights = {"layers": [2, 2, 1]} if algorithm == "backprop" else {"weights": [0.5, -0.5]}
        scenario = {"algorithm": algorithm, "book": book, "learning_rate": 0.1, "bias": 0, "samples": samples}
        ids = [value["id"] for step in trace(scenario | weights)["steps"] for value in step["values"]]
        assert len(set(ids)) == len(ids) > 0


def test_any_key_overrides_the_book():
    mean, summed = (values(trace("matrix-batch", *more))["db²1@5"]["value"] for more in ((), ("batch_mean=false",)))
    assert summed == pytest.approx(5 * mean)
    assert "db²1@1" in values(trace("matrix-batch", "batch=1"))
    assert "δ²1@1" in values(trace("matrix-batch", "delta=error"))
    assert "Z¹" not in command("run", "matrix-batch", "--set", "view=scalar").out


def test_check_does_not_try_a_convention_that_the_book_fixes():
    assert {"delta", "batch_mean"} <= marker_of(open_work("matrix-batch")).exercise.fixed_keys()
