"""The recipes in docs/architecture.md work. Tables are read at import, so each runs in a process of its own."""

import json
import subprocess
import sys

import pytest

from nnstep.reading.keys import Keys
from nnstep.toolkit import HandKeys, key

RECIPES = """
import json, sys
from nnstep.core.text import say
from nnstep.terms.functions import SQRT
from nnstep.terms.grid import each
from nnstep.subjects.networks import SUBJECT
from nnstep.subjects.networks.kinds import KINDS, Kind
from nnstep.reading.optimiser import OptimiserKeys
from nnstep.terms.optimisers import Optimiser

class Adagrad(Optimiser):
    remembers = ("squares",)

    def change(self, gradient, memory, note):
        memory["squares"] = note("squares", memory["squares"] + gradient * gradient)
        return note("change", self.rate * gradient / each(SQRT, memory["squares"]))

from nnstep.subjects.networks.rules import RULES, Rule

usual = OptimiserKeys.build_optimiser  # The title stands in for a key of its own.
OptimiserKeys.build_optimiser = lambda keys, rate, setting: Adagrad(rate) if keys.title else usual(keys, rate, setting)

title = say("The correlation rule", "相关学习规则")
RULES["correlation"] = Rule(title, say("…", "…"), lambda f, net, out, d: d, "linear")
SUBJECT.algorithms["correlation"] = SUBJECT.algorithms["hebb"]  # As it would be, had its name been listed.

class Skip(Kind):
    def sources(self, layer):
        return tuple(sorted({0, layer - 1}))

KINDS["skip"] = Skip

import nnstep
lesson = nnstep.run(json.loads(sys.argv[1]))
assert "Result" in str(lesson)
print(json.dumps({name: value.value for name, value in lesson.steps[-1].values.items()}))
"""


def last_step(scenario):
    return json.loads(subprocess.check_output([sys.executable, "-c", RECIPES, json.dumps(scenario)]))


def test_a_new_rule():
    found = last_step({"algorithm": "correlation", "learning_rate": 0.5, "samples": [{"x": [1, -2], "d": 3}]})
    assert (found["w1"], found["w2"]) == (1.5, -3)


def test_a_new_rule_with_no_signal_for_targets_refuses_that_key():
    scenario = {"algorithm": "correlation", "signal": "target", "learning_rate": 0.5, "samples": [{"x": 1, "d": 3}]}
    refused = subprocess.run([sys.executable, "-c", RECIPES, json.dumps(scenario)], capture_output=True, check=False)
    assert b"`signal` is not a key of `correlation`" in refused.stderr


def test_a_new_kind_of_network():
    keys = {"algorithm": "backprop", "network": "skip", "activation": "linear", "learning_rate": 0.1}
    found = last_step(keys | {"layers": [{"weights": [2]}, {"weights": [1, 3]}], "samples": [{"x": 1, "d": 8}]})
    # o = 1×1 + 3×2 = 7, so δ is 1 at the output and 3 in the hidden unit.
    assert [found[name] for name in ("w12", "w13", "w23")] == pytest.approx([2.3, 1.1, 3.2])


@pytest.mark.parametrize("epochs", [2, 1000])
def test_a_new_optimiser_is_traced_and_compiled(epochs):
    keys = {"algorithm": "lms", "title": "Adagrad", "learning_rate": 0.01, "epochs": epochs}
    found = last_step(keys | {"samples": [{"x": 2, "d": 8}]})
    w = squares = 0
    for _ in range(epochs):
        gradient = (8 - w * 2) * 2
        squares += gradient**2
        w += 0.01 * gradient / squares**0.5
    assert (found["w1"], found["s_w1"]) == pytest.approx((w, squares))


@pytest.mark.parametrize(
    ("base", "name", "also", "taken"),
    [
        (HandKeys, "points", "", "points"),
        (HandKeys, "round", "", "round"),
        (HandKeys, "samples", "points", "points"),
        (Keys, "places", "", "places"),
    ],
)
def test_a_subject_cannot_take_a_shared_key(base, name, also, taken):
    with pytest.raises(TypeError, match=f"Mine cannot have its own key `{taken}`"):
        type("Mine", (base,), {name: key(..., "Its own.", also)})
