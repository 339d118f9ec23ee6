"""Apriori beside efficient-apriori, mlxtend and Borgelt's C program (pyfim).

Mining is timed from lists of names, so it includes each program's own encoding of them. The whole command,
from start-up to the printed lesson, is timed against a script that only prints how many itemsets there are.
Every peer must find as many itemsets as nnstep does.
"""

import subprocess
import sys
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from unittest.mock import patch

import numpy as np

from benchmarks.timing import Result, nnstep, peak_megabytes, seconds
from nnstep.reading.document import Document
from nnstep.reading.tables.files import read_table
from nnstep.reading.tables.keys import TableKeys
from nnstep.subjects.itemsets.mined import Mined
from nnstep.subjects.itemsets.reading.scenario import read_scenario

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
def frame():
    encoder = preprocessing.TransactionEncoder().fit(baskets)
    if len(encoder.columns_) > 1000:
        return pandas.DataFrame.sparse.from_spmatrix(encoder.transform(baskets, sparse=True))
    return pandas.DataFrame(encoder.transform(baskets))
"""
PEERS = {
    "efficient-apriori": (
        "from efficient_apriori import itemsets_from_transactions",
        "sum(map(len, itemsets_from_transactions(baskets, share, max_length=100)[0].values()))",
    ),
    "mlxtend fpgrowth": (_FRAME, "len(frequent_patterns.fpgrowth(frame(), share))"),
    "mlxtend apriori": (_FRAME, "len(frequent_patterns.apriori(frame(), share, low_memory=True))"),
    "pyfim apriori": ("import fim", "len(fim.apriori(baskets, supp=-count))"),
}


def script_of(name: str) -> str:
    """A peer's whole script. It takes a file and a minimum count."""
    return _SCRIPT.format(prepare=PEERS[name][0], mine=PEERS[name][1])


def peer(name: str, path: Path, count: int, itemsets: int, patience: float) -> tuple[float, float]:
    """A peer's seconds for the mining, and for its whole script."""
    start = time.perf_counter()
    try:
        output = subprocess.check_output([sys.executable, "-c", script_of(name), path, str(count)], timeout=patience)
    except subprocess.TimeoutExpired:
        return patience, patience
    found, mining = output.split()
    # pyfim leaves out the one-item set of an item that is in every basket.
    if not 0 <= itemsets - int(found) <= name.startswith("pyfim"):
        raise SystemExit(f"{name} finds {int(found)} itemsets in {path.name}, and nnstep {itemsets}.")
    return float(mining), time.perf_counter() - start


def compare(path: Path, support: str) -> Iterator[Result]:
    keys = {"algorithm": "apriori", "data": {"file": str(path)}, "min_support": support}
    task = read_scenario(Document(keys)).task
    itemsets = sum(len(level.kept) for level in Mined(task).levels)
    with patch("nnstep.subjects.itemsets.reading.files.read_table", return_value=read_table(TableKeys(file=str(path)))):
        mining = seconds(lambda: Mined(read_scenario(Document(keys)).task))
    command = ("run", path, "--set", f"min_support={support}")
    whole, peak = seconds(nnstep(*command)), peak_megabytes(*command)
    times: dict[str, tuple[float, float]] = {}
    for name in PEERS:  # One that takes twice as long as the best so far is not the fastest.
        patience = min([PATIENCE, *(2 * script + 2 for _, script in times.values())])
        trial = partial(peer, name, path, task.least[0], itemsets, patience)
        times[name] = trial()
        if times[name][1] < QUICK:
            times[name] = min(times[name], trial(), trial())
    in_c = times.pop("pyfim apriori")
    label = f"{path.stem} at {float(support):.1%}"
    for part, (work, ours) in enumerate((("mining", mining), (f"whole command ({peak:.0f} MB)", whole))):
        best = min(times, key=lambda name: times[name][part])
        yield Result(f"{label}, {work}", ours, times[best][part], best)
    yield Result(f"{label}, mining", mining, in_c[0], "pyfim (C)")


def seeded(rng, folder: Path, baskets: int) -> Path:
    """Baskets of three of 200 recipes each, some recipes far commoner than others."""
    recipes = np.random.default_rng(0).integers(0, 500, (200, 3))
    chosen = (200 * rng.random((baskets, 3)) ** 2).astype(int)
    path = folder / f"seeded-{baskets}.dat"
    np.savetxt(path, recipes[chosen].reshape(baskets, -1), fmt="%d")
    return path


def measure(rng, folder) -> Iterator[Result]:
    for name, support in FILES.items():
        if (DATA / name).exists():
            yield from compare(DATA / name, support)
    for baskets in (10_000, 100_000):
        yield from compare(seeded(rng, folder, baskets), "0.005")
