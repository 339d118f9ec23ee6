"""Every printed line can be checked with a calculator, and what is shown never changes what is computed."""

import math
import re
from decimal import ROUND_HALF_UP, Decimal
from fractions import Fraction
from random import Random

import pytest

import nnstep
from nnstep.catalog import open_work
from nnstep.core.text import plain
from nnstep.terms.spell import Spelling
from tests.networks import scenarios
from tests.support import trace

SPELLINGS = "−:- ×:* ²:**2 ^:** π:pi ≠:!= [:( ]:) sgn:sign ln:log"


def calculate(working, scenario):
    """A line of working in Python's spelling, with its numbers read as typed."""
    zone = Fraction(str(scenario.get("dead_zone", 0)))

    def threshold(low):
        tie = 0 if "dead_zone" in scenario else scenario.get("at_zero", low)
        return lambda net: 1 if net > zone else low if net < -zone else tie

    exact = re.sub(r"\d+(\.\d+)?(e-?\d+)?", lambda number: f"F('{number[0]}')", working)
    return eval(exact, vars(math) | {"F": Fraction, "step": threshold(0), "sign": threshold(-1)})


def as_python(text):
    """Working as it stands on the screen, in Python's spelling."""
    text = text.replace("½", "0.5").replace("√", "sqrt")
    for old, new in (pair.split(":") for pair in SPELLINGS.split()):
        text = text.replace(old, new)
    text = re.sub(r"(log)?\|([^|]*)\|", lambda found: f"{found[1] or ''}(abs({found[2]}))", text)
    return text.replace(" = ", " == ")


def random_scenario(seed):
    rng = Random(seed)
    scenario = (scenarios.network, scenarios.threshold_rule, lambda s: scenarios.descent_rule(s)[0])[seed % 3](seed)
    by_hand = (
        {"round": rng.choice((3, {"output": 4, "signal": 5}))} if scenario.get("network") != "product-unit" else {}
    )
    return (
        scenario
        | {"epochs": min(scenario["epochs"], 2), "digits": rng.choice((2, 4, 6))}
        | scenarios.sometimes(rng, **by_hand)
    )


def check_line(working, value, scenario):
    shown, redone = (Decimal(value["shown"]) if "/" not in value["shown"] else None, calculate(working, scenario))
    if shown is None:
        assert redone == Fraction(value["shown"]) or value["approximate"]
    elif not value["approximate"]:
        places = (
            max(scenario["digits"], -shown.as_tuple().exponent)
            if "round" not in scenario
            else -shown.as_tuple().exponent
        )
        assert Decimal(f"{float(redone):.14g}").quantize(Decimal(10) ** -places, ROUND_HALF_UP) == shown, (
            working,
            value,
        )


@pytest.mark.parametrize("seed", range(90))
def test_each_line_of_working_gives_its_value(seed):
    scenario = random_scenario(seed)
    traced = trace(scenario, steps="all")
    lines = [value for step in traced["steps"] for value in step["values"]] + traced["final"]
    assert len({value["id"] for value in lines}) == len(lines)
    for value in lines:
        check_line(value["working"], value, scenario)
        assert not re.fullmatch(r"-0\.?0*", value["shown"])
        assert (Fraction(value["shown"]) == 0) == (value["value"] == 0)
    # With every digit shown, even a line marked ≈ comes out.
    for step in trace(scenario | {"digits": 12}, steps="1-3" if len(traced["steps"]) > 2 else "1")["steps"]:
        for value in step["values"] if "round" not in scenario and scenario["algorithm"] != "hebb" else ():
            if "step(" not in value["working"] and "sign(" not in value["working"]:
                assert calculate(value["working"], scenario) == pytest.approx(value["value"], abs=1e-8, rel=1e-8)


@pytest.mark.parametrize("seed", range(45))
def test_the_working_on_screen_is_the_working_in_the_trace(seed):
    scenario = random_scenario(seed) | {"digits": 6}
    work = open_work(scenario)
    for quantity in work.values(work.reach(3)):
        line = Spelling(quantity, 6)
        assert calculate(as_python(plain(line.working)), scenario) == pytest.approx(calculate(line.python, scenario))


@pytest.mark.parametrize("seed", range(0, 90, 2))
def test_every_lesson_prints_in_both_languages(seed):
    for lang, detail, word in (("en", "full", "Given"), ("zh", "table", "已知条件")):
        assert word in str(nnstep.run(random_scenario(seed), lang=lang, detail=detail))


def test_what_is_shown_never_changes_the_result():
    results = [trace("fruit", *settings, steps=steps)["result"] for settings, steps in
               (((), "none"), (("digits=1",), "1,700-720,last"), (("language=zh",), None))]  # fmt: skip
    assert results[0] == results[1] == results[2]


def test_a_step_is_the_same_from_whichever_side_it_is_reached():
    forwards, backwards = open_work("xor"), open_work("xor")
    steps = [1, 44, 45, 46, 5000, 20001, 20002]
    first = {step: [q.value for q in forwards.values(step)] for step in steps}
    backwards.result()
    assert first == {step: [q.value for q in backwards.values(step)] for step in reversed(steps)}
