"""The commands that people wait for, each beside release 0.1.0 on the same input.

It needs the git history, and that release's libraries: chardet and liac-arff.
"""

import json
import os
import subprocess
import sys
import tarfile
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path

import numpy as np

from benchmarks.timing import duration, usage

RELEASE = "ce135f4"
COLUMNS = ("Work", "Now", "Memory", "Release 0.1.0", "Its memory", "Times as fast")
CHECKOUT = Path(__file__).parents[1]
LONGEST = 70
"""The seconds after which a command is given up."""
ON_ONE_CORE = (
    f"import os, runpy, signal, sys; sys.path.insert(0, sys.argv.pop(1)); signal.alarm({LONGEST});"
    "hasattr(os, 'sched_setaffinity') and os.sched_setaffinity(0, {min(os.sched_getaffinity(0))});"
    "runpy.run_module('nnstep', run_name='__main__')"
)


def scenario(path, **keys):
    path.write_text(json.dumps(keys))
    return path


def commands(rng, folder):
    """Each piece of work: its name, how often to run it, and its arguments."""
    weights = [{"weights": rng.uniform(-1, 1, (n, 2)).round(1).tolist(), "bias": [0.1] * n} for n in (2, 1)]
    table = [{"x": [a, b], "d": a ^ b} for a in (0, 1) for b in (0, 1)]
    xor = scenario(
        folder / "xor.json.yaml", algorithm="backprop", learning_rate=0.5, epochs=50, layers=weights, samples=table
    )
    shown = ("run", xor, "--steps", "all")
    yield "200 steps in full, terminal", 3, shown
    for name in ("markdown", "docx"):
        yield f"200 steps in full, {name}", 2, (*shown, "--format", name)
    yield "2,000 steps with `round`", 2, ("run", xor, "--set", "epochs=500", "--set", "round=4")
    made = ("--seed", rng.integers(10**6), "--out", folder / "set", "--force")
    yield "30 variants, with PDF worksheets and keys", 1, ("make", "backprop", "--count", 30, "--format", "pdf", *made)
    for name in ("perceptron", "backprop", "milk"):
        yield f"60 variants of `{name}`", 2, ("make", name, "--count", 60, *made)

    x = rng.integers(-9, 10, (30, 2))
    samples = [{"x": each, "d": int(sum(each) > 0)} for each in x.tolist()]
    thirty = scenario(folder / "thirty.yaml", algorithm="perceptron", learning_rate=1, bias=0, samples=samples)
    yield "5 variants of a perceptron with 30 samples", 1, ("make", thirty, "--count", 5, *made)

    sample = {"x": rng.uniform(-1, 1, 700).round(1).tolist(), "d": [1] + [0] * 9}
    wide = scenario(
        folder / "wide.yaml", algorithm="backprop", learning_rate=0.1, layers=[700, 700, 10], samples=[sample]
    )
    (folder / "one.yaml").write_text("w1,701@1: 0.5\n")
    yield "500,000 weights, `run`", 1, ("run", wide)
    yield "500,000 weights, `why` on one", 1, ("why", wide, "w1,701@1")
    yield "500,000 weights, `check` on one", 1, ("check", wide, folder / "one.yaml")

    rows = rng.uniform(-1, 1, (500_000, 21))
    rows[:, -1] = rows[:, :2].sum(axis=1) > 0
    header = ",".join([*(f"x{n}" for n in range(1, 21)), "d"])
    np.savetxt(data := folder / "large.csv", rows, ["%.4f"] * 20 + ["%d"], ",", header=header, comments="")
    keys = {"learning_rate": 0.1, "layers": [20, 4, 1], "batch": 100, "data": {"file": str(data), "target": "d"}}
    yield (
        f"Training from a {data.stat().st_size / 10**6:.0f} MB file",
        1,
        ("run", scenario(folder / "large.yaml", algorithm="backprop", **keys)),
    )


def measure(rng, folder) -> Iterator[list[str]]:
    """The processor's time of whole commands, on one core. NNSTEP_ONLY picks the work whose name holds it."""
    archive = subprocess.check_output(["git", "archive", RELEASE, "nnstep", "scenarios"], cwd=CHECKOUT)
    with tarfile.open(fileobj=BytesIO(archive)) as files:
        files.extractall(folder / "release", filter="data")
    for tree in (CHECKOUT, folder / "release"):
        subprocess.run([sys.executable, "-m", "compileall", "-q", tree / "nnstep"], check=True)
    for name, runs, arguments in commands(rng, folder):
        if os.environ.get("NNSTEP_ONLY", "") in name:
            pairs = [
                [usage("-c", ON_ONE_CORE, tree, *arguments) for tree in (CHECKOUT, folder / "release")]
                for _ in range(runs)
            ]
            (now, memory), (then, its) = map(min, zip(*pairs, strict=True))
            yield [name, duration(now), f"{memory:.0f} MB", duration(then), f"{its:.0f} MB", f"{then / now:.1f}"]
