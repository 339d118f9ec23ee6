"""What ten times the steps, rows or baskets cost a whole command."""

import json
from collections.abc import Iterator

from benchmarks.apriori import seeded
from benchmarks.interfaces import learning
from benchmarks.timing import duration, nnstep, peak_megabytes, seconds

COLUMNS = ("Work", "Time", "Memory", "Time at ten times", "Memory at ten times")


def measure(rng, folder) -> Iterator[list[str]]:
    def rows(count):
        path = folder / f"rows-{count}.yaml"
        path.write_text(json.dumps(learning(rng, folder, count, algorithm="backprop", layers=[3, 4, 1], epochs=2)))
        return ("run", path)

    commands = {
        "200,000 steps of XOR": lambda n: ("run", "xor", "--set", "until_loss=", "--set", f"epochs={50_000 * n}"),
        "200 steps shown in full": lambda n: ("run", "xor", "--steps", f"1-{200 * n}"),
        "30,000 rows": lambda n: rows(30_000 * n),
        "50,000 baskets": lambda n: ("run", seeded(rng, folder, 50_000 * n), "--set", "min_support=0.5%"),
    }
    for name, command in commands.items():
        (time, memory), (later, more) = (
            (seconds(nnstep(*arguments), 2), peak_megabytes(*arguments)) for arguments in (command(1), command(10))
        )
        yield [name, duration(time), f"{memory:.0f} MB", f"{later / time:.1f}×", f"{more / (memory or 1):.1f}×"]
