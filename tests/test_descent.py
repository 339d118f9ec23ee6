"""The optimisers on a board, against `torch.optim`'s pseudocode written out for one number."""

import math
from fractions import Fraction

import pytest

from nnstep.core.maths import Symbol
from nnstep.core.problem import Problem
from nnstep.core.text import plain
from nnstep.page.board import Board
from nnstep.page.descent import ROLES, Descent
from nnstep.reading.group import read_keys
from nnstep.reading.optimiser import OptimiserKeys
from nnstep.terms.grid import grid_of
from nnstep.terms.names import canonical
from nnstep.terms.spell import Spelling
from nnstep.writers.typeset.tex import tex
from tests.networks.optimisers import change

pytestmark = pytest.mark.quick


def typed(value):
    return {key: typed(part) for key, part in value.items()} if isinstance(value, dict) else str(value)


def descend(keys, steps):
    """Steps down p², from p = 3."""
    board = Board(4, [*ROLES, "value"], (), {}, {})
    keys = read_keys(OptimiserKeys, typed(keys), [OptimiserKeys.optimiser_faults])
    descent = Descent(board, keys, board.number("learning_rate", "η", Fraction(1, 10)))
    p = board.number("p", "p", Fraction(3))
    for _ in range(steps):
        board.step()
        gradient = board.note("value", "g", 2 * p)
        p = board.note(
            "value", "p", descent.step(grid_of([[p]]), grid_of([[gradient]]), lambda i, j: Symbol("p")).at(0)
        )
    return {value.id: value for value in board.values}


@pytest.mark.parametrize(
    "keys",
    [
        {},
        {"momentum": 0.5, "weight_decay": 0.3},
        {"optimizer": "sgd", "momentum": 0.5},
        {"optimizer": "sgd", "momentum": 0.5, "damped_momentum": True},
        {"optimizer": "nesterov", "momentum": 0.9},
        {"optimizer": "adagrad", "weight_decay": 0.1},
        {"optimizer": {"name": "rmsprop", "alpha": 0.9, "eps": 0}},
        {"optimizer": "rmsprop", "momentum": 0.5},
        {"optimizer": "adam"},
        {"optimizer": {"name": "adam", "beta1": 0, "beta2": 0.5, "eps": 0.1}},
    ],
)
def test_each_optimiser_follows_its_pseudocode(keys):
    p, memory = 3, {}
    for _ in range(5):
        p += change(keys | {"learning_rate": 0.1}, memory, 2 * p + keys.get("weight_decay", 0) * p)
    assert math.isclose(descend(keys, 5)["p@5"].value, p, rel_tol=1e-12)


def test_a_moment_names_the_step_that_it_goes_on_from():
    lines = descend({"optimizer": "adam"}, 2)
    assert plain(Spelling(lines["m_p@2"], 4).formula) == "β1·m_p(1) + (1 − β1)·g"
    assert canonical("m_hat_p") == canonical("mhatp") == canonical(lines["m̂_p@2"].name)
    assert tex(lines["m̂_p@2"].symbol, "en") == r"\hat{m}_{p}"


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"optimizer": "nesterov"}, "needs a momentum"),
        ({"optimizer": "adam", "momentum": 0.9}, "`momentum` would be ignored"),
        ({"optimizer": {"name": "adagrad", "beta1": 0.9}}, "`beta1` would be ignored: it needs `adam`"),
        ({"optimizer": {"name": "adam", "beta2": 1}}, "just under 1"),
        ({"optimizer": {"beta1": 0.9}}, "`name` is missing"),
    ],
)
def test_keys_that_do_not_fit_are_refused(keys, words):
    with pytest.raises(Problem) as refused:
        descend(keys, 1)
    assert words in plain(refused.value.faults[0].cause)
