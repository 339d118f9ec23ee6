"""The three algorithms once more, apart from the engines, on scenarios as plain YAML gives them."""

import math
from fractions import Fraction
from itertools import combinations

import yaml


def read(path):
    return yaml.load(path.read_text("utf-8"), yaml.BaseLoader)


def numbers(values):
    return [Fraction(value) for value in values]


def perceptron(scenario, *, stale=False, rate=None):
    """Every net that is worked out, verifications included; the steps, the updates and the final weights."""
    rate, fixed = rate or Fraction(scenario["learning_rate"]), "fixed" in scenario
    side = -1 if "threshold" in scenario else 1
    w = [*numbers(scenario["weights"]), Fraction(scenario.get("threshold", scenario.get("bias", 0)))]
    samples = [([*numbers(s["x"]), side], int(s["d"])) for s in scenario["samples"]]
    nets, steps, updates = [], 0, 0

    def error(weights, x, d):
        nets.append(sum(a * b for a, b in zip(weights, x, strict=True)))
        return d - (nets[-1] > 0)

    for _ in range(100):
        first = w
        for x, d in samples:
            while steps := steps + 1:
                if r := error(first if stale else w, x, d):
                    updates += 1
                    w = [a + rate * r * b for a, b in zip(w, [*x[:-1], 0 if fixed else side], strict=True)]
                if not r or scenario.get("order") != "repeat":
                    break
        if not any([error(w, x, d) for x, d in samples]):  # noqa: C419
            return nets, steps, updates, w
    return nets, steps, updates, None


def backprop(scenario, slip=""):
    """The nets, the error signals and the new weights of one step through two sigmoid layers."""
    rate, (sample,) = float(scenario["learning_rate"]), scenario["samples"]
    x, d = list(map(float, sample["x"])), float(sample["d"])
    key, side = ("bias", 1) if "bias" in scenario["layers"][0] else ("threshold", -1)
    v, (w,) = (
        [[*map(float, row), float(b)] for row, b in zip(layer["weights"], layer[key], strict=True)]
        for layer in scenario["layers"]
    )

    def fire(weights, inputs):
        net = sum(a * b for a, b in zip(weights, [*inputs, 0 if slip == "no bias" else side], strict=True))
        return net, 1 / (1 + math.exp(-net))

    hidden_nets, hidden = zip(*(fire(row, x) for row in v), strict=True)
    net, out = fire(w, hidden)
    delta = (1 if slip == "no output slope" else out * (1 - out)) * (d - out)
    step = 1 if slip == "no rate" else rate
    new_w = [a + step * delta * b for a, b in zip(w, [*hidden, side], strict=True)]
    back = {"updated weights": new_w, "no weight": [1] * len(w)}.get(slip, w)
    deltas = [(1 if slip == "no hidden slope" else h * (1 - h)) * delta * back[j] for j, h in enumerate(hidden)]
    new_v = [a + step * e * b for row, e in zip(v, deltas, strict=True) for a, b in zip(row, [*x, side], strict=True)]
    return [*hidden_nets, net], [delta, *deltas], [*new_w, *new_v]


def counts(baskets):
    """Every itemset that occurs, with its count."""
    found = {}
    for basket in baskets:
        for size in range(1, len(basket) + 1):
            for itemset in map(frozenset, combinations(basket, size)):
                found[itemset] = found.get(itemset, 0) + 1
    return found


def confidences(frequent):
    return [
        Fraction(count, frequent[frozenset(left)])
        for itemset, count in frequent.items()
        for size in range(1, len(itemset))
        for left in combinations(itemset, size)
    ]


def pruned(frequent, order):
    """The sets that the join gives, in this order of the items, and the prune drops."""
    sets = [sorted(itemset, key=order.index) for itemset in frequent]
    joined = {frozenset(a + b) for a, b in combinations(sets, 2) if a[:-1] == b[:-1]}
    return [itemset for itemset in joined if any(itemset - {item} not in frequent for item in itemset)]
