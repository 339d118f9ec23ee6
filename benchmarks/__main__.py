"""Every benchmark, as Markdown tables: `python -m benchmarks [--seed N] [GROUP ...]`."""

import argparse
import os
import tempfile
import time
from importlib import import_module
from pathlib import Path

GROUPS = ("commands", "waiting", "networks", "apriori", "fp_growth", "interfaces", "subjects", "scaling")

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("groups", nargs="*", metavar="GROUP", help=", ".join(GROUPS))
parser.add_argument("--seed", type=int, default=int(time.time()) % 10_000, help="default: a fresh one")
options = parser.parse_args()

# An installed package has its bytecode; and on one thread, neither side gains or loses by the other core.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
os.environ |= {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}

print(f"Seed {options.seed}")
for group in options.groups or GROUPS:
    module, rng = (import_module(f"benchmarks.{group}"), import_module("numpy.random").default_rng(options.seed))
    columns = getattr(module, "COLUMNS", ("Work", "nnstep", "Beside", "Its time", "Times as fast"))
    print(f"\n## {group}\n\n| {' | '.join(columns)} |\n|{'---|' * len(columns)}")
    with tempfile.TemporaryDirectory() as folder:
        for row in module.measure(rng, Path(folder)):
            print(f"| {' | '.join(row.cells() if hasattr(row, 'cells') else row)} |", flush=True)
