"""Marks simulated students. `python -m tests.tutor.simulation [STUDENTS] [SEED]` prints the figures."""

import sys
from collections import Counter
from decimal import Decimal
from fractions import Fraction
from random import Random

from nnstep.catalog import open_work
from nnstep.tutor.marker import marker_of
from tests.tutor.pupils import Apriori, Backprop, Paper, Perceptron

CLASS = 9
"""The students who share one exercise: three who only round, three with a slip, three with a random error."""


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


def as_answer(value):
    return sorted(value) if isinstance(value, set) else str(value)


def shows(name, value, clean):
    """Whether a value is further from the student's own clean working than rounding could put it."""
    if isinstance(value, set):
        return value != clean and not name.startswith("joined")
    step = int(name.partition("@")[2] or 2)
    return abs(value - clean) > Decimal("0.003") * step


def sit(random, exercise, marker, habit, tally):
    """One student's script, marked and tallied."""
    hand = (random.choice([3, 3, 4]), random.random() < 0.3)
    parts = {"by_parts": not hand[1] and random.random() < 0.5}
    exercise.work(clean := Paper(*hand, **parts))
    keep, paper = writes(random, clean), clean
    on_sheet = [name for name, role in clean.roles.items() if keep(name, role)]
    if habit == "slip":
        exercise.work(paper := Paper(*hand, slip=random.choice(exercise.slips), **parts))
    elif habit == "random" and (open_to := [name for name in on_sheet if clean.values[name] != set()]):
        name = random.choice(open_to)
        exercise.work(paper := Paper(*hand, blunder={name: blunder(random, clean, name)}, **parts))
    written = {name: value for name, value in paper.values.items() if name in on_sheet}
    marks = marker.mark({name: as_answer(value) for name, value in written.items()})
    wrong = [mark for mark in marks if mark.verdict == "wrong"]
    differing = [name for name, value in written.items() if value != clean.values[name]]
    visible = next((name for name in differing if shows(name, written[name], clean.values[name])), None)
    found = Counter(students=1)
    if paper is clean:
        found.update(rounded=1, rounded_not_right=any(mark.verdict != "right" for mark in marks))
    elif visible:
        allowed = differing[: differing.index(visible) + 1]
        placed = bool(wrong) and wrong[0].id in allowed
        names = [mistake.name for mistake in wrong[0].mistakes] if wrong else []
        found.update(visible=1, placed=placed, placed_at_first_digit=placed and wrong[0].id == differing[0])
        if habit == "slip":
            found.update(slips=1, slips_named=paper.slip in names)
        else:
            found.update(errors=1, errors_named=bool(names), errors_costing_one=len(wrong) == 1)
    tally.update(found)
    return found, paper, marks


def simulate(students, seed):
    """The tally for each kind of exercise."""
    random, tallies = Random(seed), {kind: Counter() for kind in (Perceptron, Backprop, Apriori)}
    for number in range(-(-students // CLASS)):
        kind = list(tallies)[number % 3]
        exercise = kind(random)
        marker = marker_of(open_work(exercise.scenario))
        for habit in ["rounds", "slip", "random"] * (CLASS // 3):
            sit(random, exercise, marker, habit, tallies[kind])
    return {kind.__name__: tally for kind, tally in tallies.items()}


def main(students=1080, seed=0):
    tallies = simulate(students, seed)
    tallies["All"] = sum(tallies.values(), Counter())
    rows = {
        "Only rounded, and not all right": ("rounded_not_right", "rounded"),
        "Placed at the first visible value": ("placed", "visible"),
        "Placed at the first digit that differs": ("placed_at_first_digit", "visible"),
        "Known slips named": ("slips_named", "slips"),
        "Random errors given a name": ("errors_named", "errors"),
        "Random errors that cost one mark": ("errors_costing_one", "errors"),
    }
    print(f"| {tallies['All']['students']:,} students | {' | '.join(tallies)} |")
    for label, (part, whole) in rows.items():
        print(f"| {label} | {' | '.join(f'{t[part]:,} of {t[whole]:,}' for t in tallies.values())} |")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
