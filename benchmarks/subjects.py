"""The smaller subjects through each interface, at hand size and at about ten times the work.

A peer is a script that computes the same result and shows no working. It is timed as a whole command, as nnstep is.
"""

import json
from collections.abc import Iterator
from importlib.util import find_spec

import nnstep
from benchmarks import timing
from benchmarks.interfaces import SUFFIXES, export
from benchmarks.timing import duration, python, seconds

COLUMNS = ("Work", "Command", "Peer", "Times as fast", "Python", *SUFFIXES)
READ = "import json, sys; s = json.load(open(sys.argv[1]));"
PEERS = {
    "formula": (
        "torch",
        "import torch; W, x = (torch.tensor(s['given'][k], requires_grad=True) for k in 'Wx');"
        "torch.tanh(W @ x).pow(2).sum().backward(); print(W.grad, x.grad)",
    ),
    "convolution": (
        "torch",
        "import torch, torch.nn.functional as f; x, k = (torch.tensor([[m]]).float() for m in"
        " (s['input'], s['layers'][0]['kernel'])); print(f.max_pool2d(f.conv2d(x, k), 2))",
    ),
    "shapes": (
        "torch",
        "import torch; c = [3] + [l['conv'] for l in s['layers']];"
        "net = torch.nn.Sequential(*(torch.nn.Conv2d(a, b, 3, padding=1) for a, b in zip(c, c[1:])));"
        "print(net(torch.zeros(1, 3, 32, 32)).shape, sum(p.numel() for p in net.parameters()))",
    ),
    "som": (
        "minisom",
        "from minisom import MiniSom; x = [each['x'] for each in s['samples']];"
        "som = MiniSom(1, len(s['weights']), 2); som.train(x, len(x)); print(som.get_weights())",
    ),
    "contingency": (
        "scipy",
        "from scipy.stats import chi2_contingency; print(chi2_contingency(s['table'], correction=False))",
    ),
}


def scenarios(rng, large):
    def numbers(*shape):
        return (rng.integers(-9, 10, shape) / 10).tolist()

    def states(*shape):
        return rng.choice([-1, 1], shape).tolist()

    side, many = (10, 30) if large else (3, 3)
    compute = {"q": "tanh(W @ x)", "f": "sum(q^2)"}
    yield (
        "formula",
        {"given": {"W": numbers(side, side), "x": numbers(side)}, "compute": compute, "gradients": ["W", "x"]},
    )
    layers = [{"conv": int(n), "size": 3, "padding": 1} for n in rng.integers(4, 65, many)]
    yield "shapes", {"input": [32, 32, 3], "layers": layers}
    image = rng.integers(0, 10, (2 * [15 if large else 6])).tolist()
    yield "convolution", {"input": image, "layers": [{"kernel": numbers(3, 3)}, {"pool": "max", "size": 2}]}
    units = 16 if large else 5
    yield "hopfield", {"patterns": states(2, units), "probes": states(1, units)}
    pairs = [{"x": x, "y": y} for x, y in zip(states(2, units), states(2, units - 2), strict=True)]
    yield "bam", {"pairs": pairs, "probes": [{"x": states(units)}]}
    samples = [{"x": x} for x in numbers(many, 2)]
    yield "som", {"learning_rate": 0.5, "radius": 1, "weights": numbers(4, 2), "samples": samples}
    taught = [sample | {"d": 1 + (sample["x"][0] > 0)} for sample in samples]
    yield "lvq", {"learning_rate": 0.5, "classes": [1, 2, 1, 2], "weights": numbers(4, 2), "samples": taught}
    yield "design", {"function": "(x1 xor x2) or (x3 and not x4)" if large else "x1 and not x2"}
    yield "contingency", {"items": ["A", "B"], "table": rng.integers(10, 10**6 if large else 100, (2, 2)).tolist()}
    baskets = [rng.choice(list("ABCDEFGH"), 4, replace=False).tolist() for _ in range(60 if large else 6)]
    yield "fp-growth", {"baskets": baskets, "min_support": "30%", "min_confidence": "70%"}
    batch = [{"x": x, "d": int(x[0] > 0)} for x in numbers(50 if large else 5, 3)]
    yield "backprop", {"book": "ng", "optimizer": "adam", "learning_rate": 0.1, "layers": [3, 2, 1], "samples": batch}


def measure(rng, folder) -> Iterator[list[str]]:
    for large in (False, True):
        for algorithm, keys in scenarios(rng, large):
            (path := folder / "scenario.yaml").write_text(json.dumps({"algorithm": algorithm} | keys))
            ours, beside = seconds(timing.nnstep("run", path)), ["", ""]
            library, script = PEERS.get(algorithm, ("", ""))
            if library and find_spec(library):
                theirs = seconds(python("-c", READ + script, path), 2)
                beside = [f"{library}, {duration(theirs)}", f"{theirs / ours:.1f}"]
            lesson, inside = nnstep.run(path), seconds(lambda path=path: nnstep.run(path).result, 2)
            exports = (export(lesson, folder / f"out.{suffix}") for suffix in SUFFIXES)
            name = "Matrix view with Adam" if algorithm == "backprop" else f"`{algorithm}`"
            yield [name + ", ten times" * large, duration(ours), *beside, duration(inside), *exports]
