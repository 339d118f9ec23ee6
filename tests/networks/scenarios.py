"""Seeded random scenarios over the combinations of keys."""

from random import Random

KINDS = ("feedforward", "functional-link", "product-unit", "elman", "jordan", "time-delay", "cascade")
SMOOTH = ("linear", "sigmoid", "bipolar-sigmoid", "tanh", "relu")
NOTATIONS = ("standard", "han-kamber", "zurada", "hagan", "negnevitsky", "li-hang", "zhou-zhihua", "engelbrecht")
FUNCTIONS = ("x1", "x1*x2", "sin(pi*x1)", "x2^2 - 1", "exp(-x1)/2", "ln(abs(x2))", "cos(x1 + x2)", "1")


def sometimes(rng, **options):
    return {key: value for key, value in options.items() if rng.random() < 0.35}


def network(seed, kind=None, activation=None, loss=None):
    rng = Random(f"{seed} {kind} {activation} {loss}")
    kind, activation = kind or rng.choice(KINDS), activation or rng.choice((*SMOOTH, "softmax"))
    loss = loss or rng.choice(("half-squared", "squared", "cross-entropy"))

    def numbers(count):
        return [rng.choice((-1, 1)) * round(rng.uniform(0.3, 0.95), 4) for _ in range(count)]

    sizes = [rng.randint(2, 3) for _ in range(rng.randint(1 + (loss == "cross-entropy"), 3))]
    scenario = {
        "algorithm": "backprop",
        "network": kind,
        "loss": loss,
        "learning_rate": 0.01,
        "epochs": rng.randint(1, 2),
    }
    scenario |= sometimes(rng, momentum=0.5, batch_mean=True, delta="gradient", notation=rng.choice(NOTATIONS))
    scenario |= sometimes(rng, input_activation="tanh", batch=rng.choice((2, "all")), first_index=1)
    width, remembers = 2, kind in ("elman", "jordan", "time-delay")
    if kind == "functional-link":
        scenario["functions"] = rng.sample(FUNCTIONS, width := 3)
    elif kind == "time-delay":
        scenario["delays"] = rng.randint(1, 2)
        width *= scenario["delays"] + 1
    elif remembers:
        context = sizes[0 if kind == "elman" else -1]
        scenario |= sometimes(rng, context_gain=0.5, context_start=numbers(context))
        scenario["through_time"] = "batch" not in scenario and rng.random() < 0.7
        width += context
    if "batch" not in scenario and not scenario.get("through_time"):
        scenario.pop("batch_mean", None)
    scenario["layers"] = []
    for index, size in enumerate(sizes):
        layer = {"weights": [numbers(width) for _ in range(size)], "activation": activation}
        layer |= rng.choice(({}, {"bias": numbers(size)}, {"threshold": numbers(size)}))
        if index and rng.random() < 0.2:
            layer["activation"] = rng.choices(SMOOTH, k=size)
        if kind == "product-unit" and (index == 0 or scenario["layers"][-1]["activation"] in ("sigmoid", "softmax")):
            layer["unit"] = rng.choice(("product", ["product", "sum", "product"][:size]))
            layer |= sometimes(rng, distortion=numbers(size)) if layer["unit"] == "product" else {}
        if rng.random() < 0.25:
            layer["weights"][0][rng.randrange(width)] = None
        scenario["layers"].append(layer)
        width = width + size if kind == "cascade" else size
    if loss == "cross-entropy":
        scenario["layers"][-1]["activation"] = "softmax" if activation == "softmax" else "sigmoid"
    if any("sigmoid" in str(layer["activation"]) for layer in scenario["layers"]):
        scenario |= sometimes(rng, steepness=1.5)
    if any("bias" in layer for layer in scenario["layers"]):
        scenario |= sometimes(rng, fixed=["bias"])
    samples = [{"x": numbers(2), "d": rng.sample([1, 0, 0][: sizes[-1]], sizes[-1])} for _ in range(3)]
    return scenario | (
        {"sequences": [samples[:2], samples[1:]]} if remembers and rng.random() < 0.4 else {"samples": samples}
    )


def threshold_rule(seed):
    rng = Random(seed)
    inputs, units, count = rng.randint(1, 3), rng.choice((1, 1, 2)), rng.randint(1, 4)
    algorithm, (activation, low) = (
        rng.choice(("perceptron", "perceptron", "hebb")),
        rng.choice((("step", 0), ("sign", -1))),
    )

    def numbers(size):
        return [rng.choice((0, 1, -1, 0.1, -0.2, 0.3, 0.5, "1/3")) for _ in range(size)]

    scenario = {"algorithm": algorithm, "activation": activation, "learning_rate": rng.choice((0.1, 1, "1/3"))}
    scenario |= {"epochs": rng.choice((1, 3, 60)), "weights": [numbers(inputs) for _ in range(units)]}
    scenario["samples"] = [{"x": numbers(inputs), "d": rng.choices((low, 1), k=units)} for _ in range(count)]
    if offset := rng.choice((None, "bias", "threshold")):
        scenario |= {offset: numbers(units)} | sometimes(rng, fixed=[offset])
    scenario |= rng.choice(({}, {"at_zero": 1}, {"at_zero": 0}, {"dead_zone": 0.2} if low else {}))
    orders = [[rng.randint(1, count) for _ in range(3)], *["repeat", "restart"] * (algorithm == "perceptron")]
    scenario |= sometimes(rng, signal="target", order=rng.choice(orders), notation=rng.choice(NOTATIONS))
    if algorithm == "perceptron" and rng.random() < 0.3:
        scenario |= {"form": "dual", "weights": [[0] * inputs] * units}
    return scenario


def descent_rule(seed):
    """A delta or LMS scenario, and the one-layer network that it is the same as."""
    rng = Random(seed)
    twin = network(seed, "feedforward", rng.choice(SMOOTH), rng.choice(("half-squared", "squared")))
    layer = twin["layers"][0]
    layer["weights"] = [[weight or 0.5 for weight in row] for row in layer["weights"]]
    samples = [{"x": s["x"], "d": (s["d"] * 2)[: len(layer["weights"])]} for s in twin["samples"]]
    twin = {key: twin[key] for key in twin.keys() - {"network", "delta", "input_activation", "fixed", "steepness"}}
    twin |= {"layers": [layer], "samples": samples}
    algorithm = "lms" if layer["activation"] == "linear" else "delta"
    return {key: value for key, value in twin.items() if key != "layers"} | layer | {"algorithm": algorithm}, twin
