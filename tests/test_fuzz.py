"""Whatever a scenario or an expression holds, the outcome is a result or a clear error."""

import contextlib
import copy
import math
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nnstep.catalog import algorithms, bundled, open_work, work_class
from nnstep.core.problem import Problem
from nnstep.page.lesson import Lesson
from nnstep.reading.document import Document, parse_document, read_document
from nnstep.terms import expression
from nnstep.terms.term import apply
from nnstep.writers.formats import render

KEYS = sorted(
    {key for name in algorithms() for key in work_class(name).schema(name)["properties"]} | {"units", "unit", "x", "d"}
)
VOCABULARY = """0 1 -1 2 3 0.5 1e12 -1e12 1e-99 1/3 50% all true ~ x1 relu softmax sign step linear tanh product elman
jordan cascade time-delay product-unit functional-link dual target repeat restart cross-entropy gradient inputs hagan
engelbrecht same vote weighted bias threshold forward backprop lms hebb ensemble net@1 {} [/x]"""
WORDS = VOCABULARY.split()


def junk(rng, depth=0):
    kind = rng.random() if depth < 2 else 0
    if kind < 0.7:
        return rng.choice([*WORDS, ""])
    size = rng.randint(0, 3)
    if kind < 0.9:
        return [junk(rng, depth + 1) for _ in range(size)]
    return {rng.choice(KEYS + WORDS): junk(rng, depth + 1) for _ in range(size)}


def mutate(rng, data):
    keys = list(data) if isinstance(data, dict) else list(range(len(data)))
    key, roll = rng.choice(keys) if keys else None, rng.random()
    if key is not None and isinstance(data[key], list | dict) and roll < 0.5:
        mutate(rng, data[key])
    elif isinstance(data, dict) and (roll < 0.7 or key is None):
        data[rng.choice(KEYS)] = junk(rng)
    elif key is not None and roll < 0.8:
        del data[key]
    elif key is not None:
        data[key] = junk(rng)


def mutant(name, seed):
    rng, document = Random(f"{name} {seed}"), read_document(bundled()[name])
    data = copy.deepcopy(document.data) | ({"epochs": "3"} if "epochs" in document.data else {})
    for _ in range(rng.randint(1, 2)):
        mutate(rng, data)
    return Document(data, path=document.path)


def outcome(document):
    try:
        lesson = Lesson(open_work(document), "zh")
        return render(lesson, "text") + render(lesson, "json")
    except Problem as problem:
        return problem.describe("en") + problem.describe("zh")


@pytest.mark.parametrize("name", bundled())
def test_a_mutated_scenario_gives_a_result_or_an_error(name):
    for seed in range(25):
        assert outcome(mutant(name, seed))


@given(st.binary(max_size=60) | st.text("ab: -[]{},&*!|>'\"#%@?\n\t：，1", max_size=40).map(str.encode))
def test_any_bytes_give_a_result_or_an_error(content):
    with pytest.raises(Problem):
        open_work(parse_document(b"algorithm: lms\n" + content, "fuzz.yaml"))


@given(st.lists(st.sampled_from([*"+-*/^()| 12.e_[", "sin", "ln", "pi", "x1", "**", "0.5"]), max_size=12).map("".join))
def test_an_expression_means_what_python_says_or_is_refused(text):
    with contextlib.suppress(Problem, ArithmeticError, ValueError):
        value = expression.fold(expression.parse(text), lambda leaf: leaf, apply).value
        if "|" not in text:
            python = text.replace("^", "**").strip()
            with contextlib.suppress(SyntaxError):  # Python has no 02.
                assert value == pytest.approx(eval(python, vars(math) | {"ln": math.log}), abs=1e-12)
