"""A simulated class as a sheet."""

import csv
import json
from random import Random

from tests.tutor.pupils import Paper
from tests.tutor.simulation import blunder


def cell(value):
    return ("; ".join(sorted(value)) or "none") if isinstance(value, set) else str(value)


def write_class(folder, kind, students=200, variants=1, seed=1):
    """A third make a known slip, and a third a random error. Returns the first scenario and the sheet."""
    random, rows = Random(seed), []
    folder.mkdir(parents=True, exist_ok=True)
    exercises = [kind(random) for _ in range(variants)]
    for number, exercise in enumerate(exercises):
        (folder / f"{number}.yaml").write_text(json.dumps(exercise.scenario))
    for number in range(students):
        exercise, hand = exercises[number % variants], (random.choice([3, 4]), random.random() < 0.3)
        exercise.work(paper := (clean := Paper(*hand)))
        if number % 3 == 1:
            exercise.work(paper := Paper(*hand, slip=random.choice(exercise.slips)))
        elif number % 3 == 2:
            name = random.choice([name for name, value in clean.values.items() if value != set()])
            exercise.work(paper := Paper(*hand, blunder={name: blunder(random, clean, name)}))
        answers = {name: cell(value) for name, value in paper.values.items() if name in clean.values}
        rows.append({"student": f"S{number}", "scenario": f"{number % variants}.yaml", **answers})
    with (folder / "class.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(dict.fromkeys(name for row in rows for name in row)))
        writer.writeheader()
        writer.writerows(rows)
    return folder / "0.yaml", folder / "class.csv"
