"""Marks simulated students. `python -m tests.tutor.simulation [EXERCISES] [SEED]` prints the figures."""

import copy
import json
import sys
import tempfile
from collections import Counter
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from random import Random

from nnstep.catalog import open_work
from nnstep.core.text import plain
from nnstep.tutor.classes import Examiner
from nnstep.tutor.grader import Grader
from nnstep.tutor.sheets import Sheet, SheetLine
from tests.tutor.pupils import Apriori, Backprop, Paper, Perceptron

HABITS = {"rounds": 3, "two decimals": 2, "convention": 1, "slip": 3, "random": 3, "miscopy": 2}
"""How many students of each kind sit an exercise, besides one who pads, one who copies and four who are idle."""


def writes(random, paper):
    """A test of whether a student writes a value down: all of them, whole roles, the results, or any half."""
    style, roles = (random.choice(["all", "all", "roles", "results", "half"]), sorted(set(paper.roles.values())))
    results = {"weight", "frequent", "rules", "confidence"}
    chosen = {"roles": results | set(random.sample(roles, len(roles) // 2)), "results": results}.get(style, roles)
    salt = random.random()
    return lambda name, role: role in chosen and (style != "half" or Random(f"{salt}{name}").random() < 0.5)


def blunder(random, paper, name):
    """A miscount, a set forgotten, a wrong digit or a stray amount."""
    role, right = paper.roles[name], paper.values[name]
    if isinstance(right, set):
        lost = random.choice(sorted(right))
        return lambda sets: sets - {lost}
    if role == "count":
        amount = random.choice([-1, 1]) if right > 1 else 1
    elif random.random() < 0.5:
        amount = Fraction(random.choice([-1, 1]) * random.randint(1, 9), 10 ** random.randint(1, 2))
    else:
        amount = Fraction(random.choice([-1, 1]) * random.randint(5, 500), 1000)
    return lambda value: value + amount


def as_answers(values):
    return {name: sorted(value) if isinstance(value, set) else str(value) for name, value in values.items()}


def shows(name, value, clean):
    """Whether a value is further from the student's own clean working than rounding could put it."""
    if isinstance(value, set):
        return value != clean and not name.startswith("joined")
    step = int(name.partition("@")[2] or 2)
    return abs(value - clean) > Decimal("0.003") * step


def hand(random, places):
    """A student's way with decimals, as a function that gives them a fresh paper."""
    keeps_digits = random.random() < 0.3
    by_parts = not keeps_digits and random.random() < 0.5
    return lambda **habit: Paper(places, keeps_digits, by_parts=by_parts, **habit)


def sit_honestly(random, exercise, habit):
    """The exercise leaves its conventions open, and says nothing of decimals."""
    if habit == "convention" and not exercise.conventions:
        return Counter(), None, None
    slip = random.choice(exercise.conventions) if habit == "convention" else ""
    exercise.work(paper := hand(random, 2 if habit == "two decimals" else random.choice([3, 3, 4]))(slip=slip))
    scenario = {key: value for key, value in exercise.scenario.items() if key != "order" or value != "cycle"}
    if slip == "other-order" and exercise.repeats:  # The scenario fixes this, so the student has no choice.
        del scenario["order"]
    keep = writes(random, paper)
    marked = Grader(open_work(scenario)).mark(
        as_answers({n: v for n, v in paper.values.items() if keep(n, paper.roles[n])})
    )
    amiss = bool(marked.wrong or marked.faults or marked.count("carried"))
    return Counter({"students": 1, habit: 1, f"{habit} amiss": amiss}), paper, marked


def sit_and_err(random, exercise, grader, habit):
    """A script with one mistake in it, where the exercise fixes every convention."""
    paper_of = hand(random, random.choice([3, 3, 4]))
    exercise.work(clean := paper_of())
    keep = writes(random, clean)
    on_sheet = [name for name, role in clean.roles.items() if keep(name, role)]
    if habit == "slip":
        exercise.work(paper := paper_of(slip=random.choice(exercise.slips)))
    elif habit == "miscopy":
        exercise.misread(random).work(paper := paper_of())
    elif open_to := [name for name in on_sheet if clean.values[name] != set()]:
        name = random.choice(open_to)
        exercise.work(paper := paper_of(blunder={name: blunder(random, clean, name)}))
    else:
        paper = clean
    written = {name: value for name, value in paper.values.items() if name in on_sheet}
    marked = grader.mark(as_answers(written))
    wrong = [mark for mark in marked.marks if mark.verdict == "wrong"]
    differing = [name for name, value in written.items() if value != clean.values[name]]
    found = Counter(students=1)
    if visible := next((name for name in differing if shows(name, written[name], clean.values[name])), None):
        found.update(visible=1, placed=bool(wrong) and wrong[0].id in differing[: differing.index(visible) + 1])
        names = [mistake.name for mistake in wrong[0].mistakes] if wrong else []
        found.update({habit: 1, f"{habit} named": paper.slip in names if habit == "slip" else bool(names)})
        found.update({f"{habit} once": len(marked.first_made) == 1})
        if habit == "miscopy" and len(on_sheet) == len(clean.values):
            found.update({"whole miscopy": 1, "whole miscopy named": bool(names)})
    return found, paper, marked


def sit_idly(random, exercise, grader):
    """The highest grade of four sheets with no work: zeros, ones, the starting weights, and those with guesses."""
    exercise.work(paper := Paper(3, keeps_digits=True))
    start = exercise.starting_values()
    guesses = {"output": lambda: random.choice([0, 1]), "count": lambda: random.randint(2, 5)}

    def sheet(fill):
        return {name: [] if isinstance(value, set) else str(fill(name)) for name, value in paper.values.items()}

    sheets = [
        sheet(lambda name: 0),
        sheet(lambda name: 1),
        sheet(lambda name: start.get(name.partition("@")[0], 0)),
        sheet(lambda name: start.get(name.partition("@")[0], guesses.get(paper.roles[name], lambda: 0)())),
    ]
    return [grader.mark(answers).grade for answers in sheets]


def gains_by_padding(random, exercise, grader):
    """Half a sheet, and then the same with given values added and each answer under a second spelling."""
    exercise.work(paper := Paper(4, keeps_digits=True))
    half = as_answers(dict(random.sample(list(paper.values.items()), len(paper.values) // 2)))
    givens = {f"{name}@0": str(value) for name, value in exercise.starting_values().items()}
    again = {name.replace("@", " @ ").replace("(", " ("): value for name, value in half.items()}
    return grader.mark(half | givens | again).grade > grader.mark(half).grade


def copies(random, exercise, folder):
    """The marks of a student who hands in a classmate's answers; half of those have a random error in them."""
    (other := copy.deepcopy(exercise)).draw(random)
    other.work(paper := Paper(3, keeps_digits=False))
    if random.random() < 0.5:
        name = random.choice([name for name, value in paper.values.items() if value != set()])
        other.work(paper := Paper(3, keeps_digits=False, blunder={name: blunder(random, paper, name)}))
    lines, sheets = [SheetLine(2, *answer) for answer in as_answers(paper.values).items()], []
    for name, variant in (("copier", exercise), ("classmate", other)):
        (folder / f"{name}.yaml").write_text(json.dumps(variant.scenario))
        sheets.append(
            Sheet(name, folder / "class.csv", lines=lines, row=2, scenario=f"{name}.yaml", names_variants=True)
        )
    return [result.marked for result in Examiner(open_work(exercise.scenario), {}).mark(sheets, in_full=True)]


def is_reported(marked):
    return any("fit the variant of" in plain(note) for note in marked.notes)


def sit(random, exercise, folder, watch=lambda *script: None):
    """A whole class, tallied. The highest grades are kept apart, since they do not add up."""
    tally, grader = Counter(), Grader(open_work(exercise.scenario), handed_out=True)
    for habit in Counter(HABITS).elements():
        is_honest = habit in ("rounds", "two decimals", "convention")
        script = sit_honestly(random, exercise, habit) if is_honest else sit_and_err(random, exercise, grader, habit)
        watch(exercise, habit, *script)
        tally.update(script[0])
    idle, (copier, classmate) = sit_idly(random, exercise, grader), copies(random, exercise, folder)
    tally.update(students=len(idle) + 2, padding=1, copying=1)
    tally.update({"padding gains": gains_by_padding(random, exercise, grader)})
    tally.update({"copying found": is_reported(copier), "classmate accused": is_reported(classmate)})
    return tally, Counter({"idle grade": max(idle), "copied grade": copier.grade})


def simulate(exercises, seed, **options):
    """The tally for each kind of exercise, and for all."""
    random, kinds = Random(seed), (Perceptron, Backprop, Apriori)
    tallies = {name: Counter() for name in (*(kind.__name__ for kind in kinds), "All")}
    with tempfile.TemporaryDirectory() as folder:
        for number in range(exercises):
            counts, grades = sit(random, (kind := kinds[number % 3])(random), Path(folder), **options)
            for name in (kind.__name__, "All"):
                tallies[name].update(counts)
                tallies[name] |= grades
    return tallies


ROWS = {
    "Honest, at 3 or 4 decimals: any answer marked down": ("rounds amiss", "rounds"),
    "Honest, at 2 decimals: any answer wrong or carried": ("two decimals amiss", "two decimals"),
    "Honest, under another convention: the same": ("convention amiss", "convention"),
    "Highest grade of an idle sheet": ("idle grade",),
    "Highest grade of a copied sheet": ("copied grade",),
    "Copied sheets reported": ("copying found", "copying"),
    "Their owners reported": ("classmate accused", "copying"),
    "Padded sheets that gained": ("padding gains", "padding"),
    "Mistakes placed at the first visible value": ("placed", "visible"),
    "Known slips named": ("slip named", "slip"),
    "Miscopied numbers named": ("miscopy named", "miscopy"),
    "The same, where all the working is written": ("whole miscopy named", "whole miscopy"),
    "Random errors given a name": ("random named", "random"),
    "Random errors that count as one mistake": ("random once", "random"),
}


def table(tallies):
    yield f"| {tallies['All']['students']:,} students | {' | '.join(tallies)} |"
    yield "|---" * (len(tallies) + 1) + "|"
    for label, keys in ROWS.items():
        cells = (
            " of ".join(f"{tally[key]:,g}" for key in keys) if tally[keys[-1]] or not keys[1:] else ""
            for tally in tallies.values()
        )
        yield f"| {label} | {' | '.join(cells)} |"


if __name__ == "__main__":
    print("\n".join(table(simulate(*map(int, sys.argv[1:] or (300, 0))))))
