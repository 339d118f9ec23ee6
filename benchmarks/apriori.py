"""Apriori beside efficient-apriori, mlxtend and Borgelt's C program (pyfim).

    python -m benchmarks.apriori [DATA_FOLDER]

Mining is timed from baskets that each program has already put in its own form; the whole command, from
start-up to the printed lesson, against a script that only prints how many itemsets there are. Every peer
must find as many itemsets as nnstep does.
"""

from __future__ import annotations

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np

from nnstep.engines.apriori.levels import apriori
from nnstep.scenario.apriori.scenario import read_scenario
from nnstep.scenario.document import Document

DATA = Path(__file__).parents[2] / "shared" / "data"
FILES = {
    "groceries.csv": "0.001",
    "chess.dat": "0.7",
    "mushroom.dat": "0.2",
    "retail.dat": "0.002",
    "T10I4D100K.dat": "0.005",
}
PATIENCE = 30
"""Seconds after which a peer is stopped, and counted as having taken that long."""
QUICK = 2
"""A peer that takes fewer seconds gets the best of three, as nnstep does; a slower one runs once."""

_SCRIPT = """
import sys, time
path, count = sys.argv[1], int(sys.argv[2])
baskets = [line.rstrip("\\n").split("," if path.endswith(".csv") else None) for line in open(path)]
share = (count - 0.5) / len(baskets)
{prepare}
start = time.perf_counter()
found = {mine}
print(found, time.perf_counter() - start)
"""
_FRAME = """
import pandas
from mlxtend import frequent_patterns, preprocessing
encoder = preprocessing.TransactionEncoder().fit(baskets)
if len(encoder.columns_) > 1000:
    frame = pandas.DataFrame.sparse.from_spmatrix(encoder.transform(baskets, sparse=True))
else:
    frame = pandas.DataFrame(encoder.transform(baskets))
"""
PEERS = {
    "efficient-apriori": (
        "from efficient_apriori import itemsets_from_transactions",
        "sum(map(len, itemsets_from_transactions(baskets, share, max_length=100)[0].values()))",
    ),
    "mlxtend fpgrowth": (_FRAME, "len(frequent_patterns.fpgrowth(frame, share))"),
    "mlxtend apriori": (_FRAME, "len(frequent_patterns.apriori(frame, share, low_memory=True))"),
    "pyfim apriori": ("import fim", "len(fim.apriori(baskets, supp=-count))"),
}
_PEAK = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, capture_output=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 2 ** (20 if sys.platform == "darwin" else 10))
"""


def seconds(work: Callable[[], object]) -> float:
    """The best of three."""
    times = []
    for _ in range(3):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def command(path: Path, support: str) -> list[str]:
    return [sys.executable, "-m", "nnstep", "run", str(path), "--set", f"min_support={support}"]


def peer(name: str, path: Path, count: int, itemsets: int, patience: float) -> tuple[float, float]:
    """A peer's seconds for the mining, and for its whole script."""
    script = _SCRIPT.format(prepare=PEERS[name][0], mine=PEERS[name][1])
    start = time.perf_counter()
    try:
        output = subprocess.check_output([sys.executable, "-c", script, path, str(count)], timeout=patience)
    except subprocess.TimeoutExpired:
        return patience, patience
    found, mining = output.split()
    # pyfim leaves out the one-item set of an item that is in every basket.
    if not 0 <= itemsets - int(found) <= name.startswith("pyfim"):
        raise SystemExit(f"{name} finds {int(found)} itemsets in {path.name}, and nnstep {itemsets}.")
    return float(mining), time.perf_counter() - start


def compare(path: Path, support: str) -> Iterator[tuple[str, float, float, str]]:
    keys = {"algorithm": "apriori", "data": {"file": str(path)}, "min_support": support}
    task = read_scenario(Document(keys)).task
    itemsets = sum(len(level.kept) for level in apriori(task))
    mining = seconds(lambda: list(apriori(task)))
    whole = seconds(partial(subprocess.check_output, command(path, support)))
    times: dict[str, tuple[float, float]] = {}
    for name in PEERS:  # One that takes twice as long as the best so far is not the fastest.
        patience = min([PATIENCE, *(2 * script + 2 for _, script in times.values())])
        trial = partial(peer, name, path, int(task.least[0]), itemsets, patience)
        times[name] = trial()
        if times[name][1] < QUICK:
            times[name] = min(times[name], trial(), trial())
    in_c = times.pop("pyfim apriori")
    label = f"{path.stem} at {float(support):.1%}"
    for part, (work, ours) in enumerate((("mining", mining), ("whole command", whole))):
        best = min(times, key=lambda name: times[name][part])
        yield f"Apriori {work}, {label}", ours, times[best][part], best
    yield f"Apriori mining, {label}", mining, in_c[0], "pyfim apriori"


def seeded(folder: Path, baskets: int) -> Path:
    """Baskets of three of 200 recipes each, some recipes far commoner than others."""
    random = np.random.default_rng(baskets)
    recipes = np.random.default_rng(0).integers(0, 500, (200, 3))
    chosen = (200 * random.random((baskets, 3)) ** 2).astype(int)
    path = folder / f"seeded-{baskets}.dat"
    np.savetxt(path, recipes[chosen].reshape(baskets, -1), fmt="%d")
    return path


def inputs(data: Path) -> Iterator[tuple[Path, str]]:
    yield from ((data / name, support) for name, support in FILES.items() if (data / name).exists())
    with tempfile.TemporaryDirectory() as folder:
        yield from ((seeded(Path(folder), baskets), "0.005") for baskets in (10_000, 100_000))


def measure(data: Path = DATA) -> Iterator[tuple[str, float, float, str]]:
    """The work, our seconds, the peer's seconds, and the peer's name."""
    for path, support in inputs(data):
        yield from compare(path, support)


def main() -> None:
    for path, support in inputs(Path(sys.argv[1]) if sys.argv[1:] else DATA):
        for work, ours, theirs, name in compare(path, support):
            print(f"{work:48}{ours:8.3f} s{theirs:8.3f} s{theirs / ours:7.1f}x  {name}", flush=True)
        if sys.platform != "win32":
            peak = subprocess.check_output([sys.executable, "-c", _PEAK, *command(path, support)])
            print(f"{'  peak memory':48}{float(peak):8.0f} MB", flush=True)


if __name__ == "__main__":
    main()
