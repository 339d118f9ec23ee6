"""The algorithms again, written apart from the engine: plain loops, fractions and finite differences."""

import cmath
import copy
import math
from fractions import Fraction

from tests.networks.optimisers import change


def activate(name, nets, steepness=1):
    if name == "softmax":
        return [math.exp(net) / sum(map(math.exp, nets)) for net in nets]
    names = [name] * len(nets) if isinstance(name, str) else name
    functions = {
        "linear": lambda n: n,
        "sigmoid": lambda n: 1 / (1 + math.exp(-steepness * n)),
        "bipolar-sigmoid": lambda n: 2 / (1 + math.exp(-steepness * n)) - 1,
        "tanh": math.tanh,
        "relu": lambda n: max(n, 0),
    }
    return [functions[each](net) for each, net in zip(names, nets, strict=True)]


def layer_outputs(scenario, layer, reads):
    nets = []
    for j, row in enumerate(layer["weights"]):
        pairs = [(w, x) for w, x in zip(row, reads, strict=True) if w is not None]
        unit = layer.get("unit", "sum")
        if (unit if isinstance(unit, str) else unit[j]) == "product":
            pairs += [(layer["distortion"][j], -1)] if "distortion" in layer else []
            net = math.prod(cmath.exp(w * cmath.log(x)) if x < 0 else complex(x) ** w for w, x in pairs).real
        else:
            net = sum(w * x for w, x in pairs)
        nets.append(net + layer.get("bias", [0] * (j + 1))[j] - layer.get("threshold", [0] * (j + 1))[j])
    return activate(layer["activation"], nets, scenario.get("steepness", 1))


def forward(scenario, layers, x, memory):
    """The outputs, and the memory for the next pattern."""
    kind = scenario.get("network", "feedforward")
    x = activate(scenario.get("input_activation", "linear"), x, scenario.get("steepness", 1))
    if kind == "functional-link":
        names = {f"x{i + 1}": value for i, value in enumerate(x)} | vars(math) | {"ln": math.log}
        x = [eval(text.replace("^", "**"), names) for text in scenario["functions"]]
    elif kind in ("elman", "jordan"):
        zeros = [0] * len(layers[0 if kind == "elman" else -1]["weights"])
        gain = scenario.get("context_gain", 1)
        x = [*x, *(scenario.get("context_start", zeros) if memory is None else [gain * m for m in memory])]
    elif kind == "time-delay":
        memory = [x, *(memory or [[0] * len(x)] * scenario["delays"])][: scenario["delays"] + 1]
        x = [past[i] for i in range(len(x)) for past in memory]
    outputs = [x]
    for layer in layers:
        reads = [value for part in outputs for value in part] if kind == "cascade" else outputs[-1]
        outputs.append(layer_outputs(scenario, layer, reads))
    return outputs[-1], {"elman": outputs[1], "jordan": outputs[-1]}.get(kind, memory)


def loss(scenario, outputs, targets):
    pairs, name = list(zip(outputs, targets, strict=True)), scenario.get("loss", "half-squared")
    if summed := {"mse": "squared", "bce": "cross-entropy"}.get(name):
        return loss(scenario | {"loss": summed}, outputs, targets) / len(pairs)
    if name != "cross-entropy":
        return sum((d - o) ** 2 for o, d in pairs) / (2 if name == "half-squared" else 1)
    two_sided = scenario["layers"][-1]["activation"] != "softmax"
    return -sum(d * math.log(o) + (two_sided and (1 - d) * math.log(1 - o)) for o, d in pairs)


def sweep(scenario, layers, samples, memory, frozen=None):
    """Outputs and memories of (sample, starts a sequence) pairs. Frozen memories count as inputs."""
    outputs, memories = [], [memory]
    for place, (sample, starts) in enumerate(samples):
        out, memory = forward(scenario, layers, sample["x"], None if starts else (frozen or memories)[place])
        outputs.append(out)
        memories.append(memory)
    return outputs, memories


def parameters(scenario, layers):
    """Each learned number, as (its list, its place in that list)."""
    for layer in layers:
        rows = [
            layer[key] for key in ("bias", "threshold", "distortion") if key in layer.keys() - scenario.get("fixed", ())
        ]
        yield from ((row, i) for row in layer["weights"] + rows for i, w in enumerate(row) if w is not None)


def train_network(scenario):
    layers, h = copy.deepcopy(scenario["layers"]), 1e-6
    sequences = [
        [(s, not i) for i, s in enumerate(part)] for part in scenario.get("sequences") or [scenario["samples"]]
    ]
    samples = [pair for sequence in sequences for pair in sequence]
    size = len(samples) if scenario.get("batch") == "all" else scenario.get("batch", 1)
    batches = (
        sequences if scenario.get("through_time") else [samples[i : i + size] for i in range(0, len(samples), size)]
    )
    learned, memory = list(parameters(scenario, layers)), None
    changes, moments = [0] * len(learned), [{} for _ in learned]
    for batch in batches * scenario.get("epochs", 1):
        memories = sweep(scenario, layers, batch, memory)[1]
        frozen = None if scenario.get("through_time") else memories
        for index, (row, i) in enumerate(learned):
            kept, totals = row[i], []
            for row[i] in (kept + h, kept - h):
                outputs = sweep(scenario, layers, batch, memory, frozen)[0]
                totals.append(sum(loss(scenario, o, s["d"]) for o, (s, _) in zip(outputs, batch, strict=True)))
            row[i], slope = (
                kept,
                (totals[0] - totals[1]) / (2 * h) / (len(batch) if scenario.get("batch_mean") else 1),
            )
            is_weight = any(row is own for layer in layers for own in layer["weights"])
            changes[index] = change(
                scenario, moments[index], slope + is_weight * scenario.get("weight_decay", 0) * kept
            )
        for (row, i), step in zip(learned, changes, strict=True):
            row[i] += step
        memory = memories[-1]
    return layers, sweep(scenario, layers, samples, None)[0]


def train_threshold(scenario):
    """The perceptron, and Hebb's rule with a threshold, in fractions."""
    number = lambda value: Fraction(str(value))  # noqa: E731
    xs, ds = ([list(map(number, s[key])) for s in scenario["samples"]] for key in "xd")
    offset = next((key for key in ("bias", "threshold") if key in scenario), None)
    extra = {"bias": 1, "threshold": -1, None: 0}[offset]
    units = [
        [*map(number, row), number(scenario[offset][j]) if offset else 0] for j, row in enumerate(scenario["weights"])
    ]
    low = -1 if scenario["activation"] == "sign" else 0
    zone, tie = (number(scenario.get("dead_zone", 0)), 0 if "dead_zone" in scenario else scenario.get("at_zero", low))
    perceptron, order = scenario["algorithm"] == "perceptron", scenario.get("order", "cycle")

    def output(unit, x):
        net = sum(w * v for w, v in zip(unit, [*x, extra], strict=True))
        return 1 if net > zone else low if net < -zone else tie

    def present(k):
        before = copy.deepcopy(units)
        for unit, d in zip(units, ds[k], strict=True):
            o = output(unit, xs[k])
            r = (
                (d * (o != d) if perceptron else d)
                if scenario.get("signal") == "target"
                else d - o
                if perceptron
                else o
            )
            for i, v in enumerate([*xs[k], 0 if scenario.get("fixed") else extra]):
                unit[i] += number(scenario["learning_rate"]) * r * v
        return units != before

    seen, updates, stopped = [], 0, "epochs"
    for _ in range(scenario["epochs"]):
        seen.append(copy.deepcopy(units))
        for k in [n - 1 for n in order] if isinstance(order, list) else range(len(xs)):
            changed = present(k)
            updates += changed
            while changed and order == "repeat" and present(k):
                updates += 1
            if changed and order == "restart":
                break
        if perceptron and [[output(unit, x) for unit in units] for x in xs] == ds:
            stopped = "converged"
        elif perceptron and units in seen:
            stopped = "cycle"
        if stopped != "epochs":
            break
    result = {"weights": [[float(w) for w in unit[:-1]] for unit in units], "updates": updates, "stopped": stopped}
    result["outputs"] = [[output(unit, x) for unit in units] for x in xs]
    return result | ({offset: [float(unit[-1]) for unit in units]} if offset else {})
