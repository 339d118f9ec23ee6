"""Hopfield nets against a few lines of numpy, and what the subject gets from the shared code."""

import json
from random import Random

import numpy as np
import pytest

import nnstep
from tests.support import command, trace, values

pytestmark = pytest.mark.quick


def random_keys(seed):
    draw = Random(seed)
    n, low = draw.randint(2, 7), draw.choice((-1, 0))

    def rows(count, *states):
        return [[draw.choice(states) for _ in range(n)] for _ in range(count)]

    keys = {
        "patterns": rows(draw.randint(1, 4), low, 1),
        "probes": rows(2, low, 0, 1),
        "states": "bipolar" if low else "binary",
        "diagonal": draw.choice(("zero", "keep")),
        "at_zero": draw.choice(("keep", 1, low)),
        "threshold": draw.choice(([0], [1], rows(1, -1, 0.5, 2)[0])),
        "external": draw.random() < 0.3,
    }
    return keys | draw.choice(({"update": "synchronous"}, {"order": draw.sample(range(1, n + 1), n)}))


def recalled(w, probe, keys):
    low, theta = -(keys["states"] == "bipolar"), np.broadcast_to(keys["threshold"], len(w))
    s, extra, seen = np.array(probe, float), np.array(probe) * keys["external"], []
    while s.tolist() not in seen:
        seen.append(s.tolist())
        for i in np.array(keys.get("order", range(1, len(w) + 1))) - 1:
            excess = w[i] @ (s if "order" in keys else seen[-1]) + extra[i] - theta[i]
            s[i] = 1 if excess > 0 else low if excess < 0 else s[i] if keys["at_zero"] == "keep" else keys["at_zero"]
    return "stable" if s.tolist() == seen[-1] else "cycle", s.tolist(), -s @ w @ s / 2 + theta @ s - extra @ s


@pytest.mark.parametrize("seed", range(60))
def test_random_nets(seed):
    keys = random_keys(seed)
    p = np.array(keys["patterns"]) if keys["states"] == "bipolar" else 2 * np.array(keys["patterns"]) - 1
    w = p.T @ p - (keys["diagonal"] == "zero") * len(p) * np.eye(p.shape[1])
    result = nnstep.run({"algorithm": "hopfield"} | keys).result
    assert result["weights"].tolist() == w.tolist()
    found = [(recall["stopped"], recall["state"], recall["energy"]) for recall in result["recalls"]]
    assert found == [recalled(w, probe, keys) for probe in keys["probes"]]


def marks(tmp_path, answers):
    (sheet := tmp_path / "answers.yaml").write_text(json.dumps(answers))
    report = json.loads(command("check", "hopfield", sheet, "--format", "json").out)
    return [(answer["verdict"], answer["mistake"]) for answer in report["answers"]]


def test_a_wrong_weight_is_carried_and_a_slip_is_named(tmp_path):
    # net1 = w13·1 + w15·(−1), which is 4 with w13 = 2, and 5 with w13 = 3.
    assert marks(tmp_path, {"w13": 3, "net1(1)": 5}) == [("wrong", None), ("carried", None)]
    assert marks(tmp_path, {"s(1)": [1, 1, 1, -1, -1], "E(1)": -16}) == [("right", None), ("wrong", "half-left-out")]


def test_a_spare_round_of_the_worksheet_is_not_counted(tmp_path):
    assert marks(tmp_path, {"E(2)@2": -8, "E(3)@2": -8}) == [("right", None)]


def test_a_pin_and_a_slip_change_what_follows():
    assert values(trace("hopfield", "pin={w13@1: 3}"))["net1(1)@2"]["value"] == 5
    assert values(trace("hopfield", "slip=half-left-out"))["E(1)@2"]["value"] == -16


@pytest.mark.parametrize(
    ("setting", "words"),
    [
        ("patterns=[[1, 0, -1, 1, 1]]", "state is -1 or 1"),
        ("probes=[1, 1]", "has 5 units"),
        ("order=[1, 1, 2, 3, 4]", "each unit once"),
        ("weights=[[0, 1], [1, 0]]", "Either `patterns` or `weights`"),
        (f"patterns={[1] * 65}", "2 to 64 units"),
        ("pin={w31@2: 1}", "Did you mean `w31@1`"),
        ("round={nett: 2}", "Did you mean `net`"),
        ("slip=half", "half-left-out"),
    ],
)
def test_refusals(setting, words):
    status, _, err = command("run", "hopfield", "--set", setting)
    assert status == 2 and words in err


def test_a_sum_that_comes_to_zero_is_carried(tmp_path):
    # With w13 = −2, net1 = −2×1 + (−2)×(−1) = 0, and the unit keeps its −1.
    found = marks(tmp_path, {"w13": -2, "net1(1)": 0, "s1(1)": -1})
    assert [verdict for verdict, _ in found] == ["wrong", "carried", "carried"]


def test_a_name_that_one_step_has_needs_no_step():
    assert values(trace("hopfield", "pin={net1(1): -1}"))["s1(1)@2"]["value"] == -1
    assert "Did you mean `net2(1)`" in command("why", "hopfield", "nett2(1)").err
