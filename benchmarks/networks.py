"""Training, beside scikit-learn, a PyTorch loop and a plain Python loop.

Our time is all of `nnstep.run`: checking the scenario, the exact first steps, generating code, and the result.
Peers that are slow get fewer epochs, and every time is given for the same number of updates.
"""

import warnings
from collections.abc import Iterator
from functools import partial

import torch
from sklearn.neural_network import MLPRegressor

import nnstep
from benchmarks import timing
from benchmarks.timing import Result, seconds

_XOR_SCRIPT = """
from sklearn.neural_network import MLPRegressor
MLPRegressor(hidden_layer_sizes=(2,), activation="logistic", solver="sgd", batch_size=1, learning_rate_init=0.5,
    momentum=0, alpha=0, max_iter=10000, n_iter_no_change=10000, shuffle=False,
).fit([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0])
"""


def ours(x, d, epochs, **keys):
    scenario = {"algorithm": "backprop", "learning_rate": 0.01, "epochs": epochs, "samples": {"x": x, "d": d}} | keys

    def train():
        assert nnstep.run(scenario).result["steps"] == epochs * len(x)

    return seconds(train)


def against_scikit_learn(rng, sizes, rows, epochs, batch):
    x, d = rng.random((rows, sizes[0])), rng.random((rows, sizes[2]))
    layers = [{"units": sizes[1], "bias": 0}, {"units": sizes[2], "bias": 0, "activation": "linear"}]
    share = 10 if batch == 1 else 1
    options = {"activation": "logistic", "solver": "sgd", "momentum": 0, "alpha": 0, "shuffle": False}
    peer = MLPRegressor(
        hidden_layer_sizes=sizes[1:2], batch_size=batch, max_iter=epochs // share, n_iter_no_change=epochs, **options
    )
    with warnings.catch_warnings(action="ignore"):
        theirs = share * seconds(partial(peer.fit, x, d.squeeze()))
    work = f"{'Online' if batch == 1 else 'Full-batch'} {'-'.join(map(str, sizes))}, {rows:,} rows × {epochs} epochs"
    return Result(work, ours(x, d, epochs, layers=layers, batch=batch, batch_mean=batch > 1), theirs, "scikit-learn")


def torch_loop(kind, x, d, hidden, through_time):
    """One epoch of the same network, as a user of PyTorch would write it."""
    x, d, inputs = torch.tensor(x), torch.tensor(d), x.shape[1]
    extra = {"functional-link": 2, "elman": hidden, "jordan": 1, "time-delay": 2 * inputs}.get(kind, 0)
    first = torch.nn.Linear(inputs + extra, hidden, bias=kind != "product-unit").double()
    second = torch.nn.Linear(hidden + inputs * (kind == "cascade"), 1).double()
    optimiser = torch.optim.SGD([*first.parameters(), *second.parameters()], lr=0.01)

    def epoch():
        memory, loss = torch.zeros(extra, dtype=torch.double), 0
        for t, (row, target) in enumerate(zip(x, d, strict=True)):
            if kind == "functional-link":
                memory = torch.stack([row[0] * row[1], torch.sin(torch.pi * row[0])])
            read = torch.cat([row, memory]) if extra else row
            y = first(read.log()).exp() if kind == "product-unit" else first(read).sigmoid()
            o = second(torch.cat([row, y]) if kind == "cascade" else y)
            o = o if kind == "product-unit" else o.sigmoid()
            loss = loss + ((target - o) ** 2).sum() / 2
            memory = {"elman": y, "jordan": o}.get(kind, read[:extra])
            if not through_time or t == len(x) - 1:
                optimiser.zero_grad()
                loss.backward()
                optimiser.step()
                memory, loss = memory.detach(), 0

    return seconds(epoch)


def against_torch(rng, kind, hidden, *, through_time=False):
    x, d, epochs = 0.5 + rng.random((20, 2)), rng.random((20, 1)), 1000
    keys = {
        "functional-link": {"functions": ["x1", "x2", "x1*x2", "sin(pi*x1)"]},
        "time-delay": {"delays": 2},
        "elman": {"through_time": through_time},
    }.get(kind, {})
    time = ours(x, d, epochs, network=kind, layers=[2, hidden, 1], bias=0, **keys)
    work = f"{kind}{' through time' * through_time}, 2-{hidden}-1, 20 rows × {epochs} epochs"
    return Result(work, time, epochs * torch_loop(kind, x, d, hidden, through_time), "PyTorch loop")


def perceptron(rng, inputs):
    x, d = rng.integers(-99, 100, (1000, inputs)) / 10, rng.integers(0, 2, 1000)
    rows = list(zip(x.tolist(), d.tolist(), strict=True))

    def plain_loop():
        weights, bias = [0.0] * inputs, 0.0
        for _ in range(epochs):
            for row, target in rows:
                if signal := target - (sum([w * v for w, v in zip(weights, row)]) + bias > 0):  # noqa: B905
                    weights = [w + 0.1 * signal * v for w, v in zip(weights, row)]  # noqa: B905
                    bias += 0.1 * signal

    scenario = {"algorithm": "perceptron", "learning_rate": 0.1, "bias": 0, "epochs": 100, "samples": {"x": x, "d": d}}
    epochs = nnstep.run(scenario).result["epochs"]
    work = f"Exact perceptron, {inputs} inputs, 1,000 rows × {epochs} epochs"
    return Result(work, seconds(lambda: nnstep.run(scenario).result), seconds(plain_loop), "plain loop in floats")


def measure(rng, folder) -> Iterator[Result]:
    for sizes, rows, epochs in (((2, 2, 1), 200, 300), ((4, 8, 3), 150, 200), ((64, 32, 10), 500, 20)):
        yield against_scikit_learn(rng, sizes, rows, epochs, batch=1)
    for sizes in ((4, 8, 3), (64, 32, 10)):
        yield against_scikit_learn(rng, sizes, 10_000, 100, batch=10_000)
    xor = seconds(timing.nnstep("run", "xor", "--set", "until_loss="))
    yield Result("XOR, 10,000 epochs, whole command", xor, seconds(timing.python("-c", _XOR_SCRIPT), 1), "scikit-learn")
    for kind in ("functional-link", "product-unit", "elman", "jordan", "time-delay", "cascade"):
        yield against_torch(rng, kind, 4)
    yield against_torch(rng, "elman", 4, through_time=True)
    yield against_torch(rng, "elman", 32)
    yield from (perceptron(rng, inputs) for inputs in (4, 40))
