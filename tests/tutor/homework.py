"""One step of a 2-2-2 network, worked in plain Python as students of several kinds would."""

import math

import nnstep

W1, B1, W2, B2, X, D = (
    [[0.4, -0.7], [0.6, 0.3]],
    [0.2, -0.3],
    [[0.8, -0.5], [-0.4, 0.9]],
    [0.1, -0.2],
    [0.8, 0.5],
    [1, 0],
)
NETWORK = {
    "algorithm": "backprop",
    "learning_rate": 0.5,
    "layers": [{"weights": W1, "bias": B1}, {"weights": W2, "bias": B2}],
    "samples": [{"x": X, "d": D}],
}
OR = {
    "algorithm": "perceptron",
    "learning_rate": 0.5,
    "weights": [0, 0, 0],
    "at_zero": 1,
    "samples": [{"x": [a, b, -1], "d": a | b} for a in (0, 1) for b in (0, 1)],
}


def network_sheet(places=4, *, x=X, w2=W2, rate=0.5, delta=1, way=1, slope=True, inputs=True):
    """`delta` is the sign of each δ, and `way` that of each change. Without `inputs`, Δw lacks its x."""
    sheet = {}

    def write(name, value):
        sheet[name] = f"{value:.{places}f}"
        return float(sheet[name])

    def layer(first, weights, biases, reads):
        nets = [
            write(f"net{first + j}", sum(map(math.prod, zip(row, reads, strict=True))) + biases[j])
            for j, row in enumerate(weights)
        ]
        return [write(f"o{first + j}", 1 / (1 + math.exp(-net))) for j, net in enumerate(nets)]

    hidden = layer(3, W1, B1, x)
    outs = layer(5, w2, B2, hidden)
    last = [write(f"delta{5 + k}", delta * (D[k] - o) * (o * (1 - o) if slope else 1)) for k, o in enumerate(outs)]
    first = [
        write(f"delta{3 + j}", o * (1 - o) * sum(last[k] * w2[k][j] for k in (0, 1))) for j, o in enumerate(hidden)
    ]
    for unit, weights, biases, signals, reads in (
        (5, w2, B2, last, hidden),
        (3, W1, B1, first, x if inputs else [1, 1]),
    ):
        for j, signal in enumerate(signals):
            for i, read in enumerate(reads):
                write(f"w{unit - 2 + i}{unit + j}", weights[j][i] + way * rate * signal * read)
            write(f"b{unit + j}", biases[j] + way * rate * signal)
    return sheet


def or_sheet(at_zero=1, *, clean_epoch=False):
    w, sheet, step = [0, 0, 0], {}, 0

    def output(x):
        net = sum(a * b for a, b in zip(w, x, strict=True))
        return net, at_zero if net == 0 else int(net > 0)

    while True:
        start = w
        for sample in OR["samples"]:
            step, (net, out) = step + 1, output(sample["x"])
            w = [a + 0.5 * (sample["d"] - out) * b for a, b in zip(w, sample["x"], strict=True)]
            sheet |= {f"net@{step}": net, f"o@{step}": out, f"w@{step}": w}
        if w == start or (not clean_epoch and all(output(each["x"])[1] == each["d"] for each in OR["samples"])):
            return sheet


def check(answers, scenario=NETWORK, **keys):
    return nnstep.check(scenario, answers, lang="en", **keys)


def verdicts(marks):
    return {answer.verdict for answer in marks.answers}


def slips(marks):
    return {answer.mistake for answer in marks.answers if answer.verdict == "wrong"}
