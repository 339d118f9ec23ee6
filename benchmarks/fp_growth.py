"""The whole `fp-growth` command, which prints the lesson, beside a script on mlxtend's that prints only a count.

Each takes its turn three times. The time is the processor's, which another busy program disturbs least.
"""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.apriori import DATA, FILES, peer, script_of
from benchmarks.timing import duration, usage
from nnstep.catalog import open_work

COLUMNS = ("File", "Itemsets", "nnstep", "mlxtend", "Times as fast", "Memory", "Its memory", "Share of it")
PEER, PATIENCE = "mlxtend fpgrowth", 600


def compare(path: Path, support: str) -> list[str]:
    settings = ["algorithm=fp-growth", f"min_support={support}"]
    run = open_work(path, settings).run
    itemsets, least = sum(len(level.frequent) for level in run.levels), run.task.least[0]
    peer(PEER, path, least, itemsets, PATIENCE)  # It must find as many.
    ours = ("-m", "nnstep", "run", path, *(f"--set={setting}" for setting in settings))
    turns = [(*usage(*ours), *usage("-c", script_of(PEER), path, least)) for _ in range(3)]
    time, memory, its_time, its_memory = map(min, zip(*turns, strict=True))
    times = [duration(time), duration(its_time), f"{its_time / time:.1f}"]
    memories = [f"{memory:.0f} MB", f"{its_memory:.0f} MB", f"{memory / its_memory:.2f}"]
    return [f"{path.stem} at {float(support):.1%}", f"{itemsets:,}", *times, *memories]


def measure(rng, folder) -> Iterator[list[str]]:
    return (compare(DATA / name, support) for name, support in FILES.items() if (DATA / name).exists())
