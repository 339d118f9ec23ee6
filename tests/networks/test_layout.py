"""What keeps the folder readable: no import circle, and speed behind one door."""

from graphlib import TopologicalSorter

import pytest

from nnstep.subjects.networks import SUBJECT
from nnstep.subjects.networks.rules import RULES
from tests.test_architecture import imports, within

pytestmark = pytest.mark.quick
MODULES = within("subjects.networks")
FAST = "nnstep.subjects.networks.fast"


def test_no_modules_import_one_another_in_a_circle():
    TopologicalSorter({module: set(imports(module)) & set(MODULES) for module in MODULES}).prepare()


def test_only_the_door_of_the_fast_backends_is_used_outside_it():
    outside = (module for module in MODULES if not module.startswith(FAST))
    assert [(module, name) for module in outside for name in imports(module) if name.startswith(f"{FAST}.")] == []


def test_every_rule_is_listed_as_an_algorithm():
    assert SUBJECT.algorithms.keys() == {*RULES, "backprop", "forward", "ensemble"}
