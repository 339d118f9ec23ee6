"""Maps and LVQ against plain loops over decimals of sixty digits, and what a student or a lecturer does with them."""

import json
from decimal import Decimal, localcontext
from random import Random

import numpy as np
import pytest

import nnstep
from nnstep.catalog import open_work
from nnstep.homework.variants import variants
from nnstep.subjects.competitive import competition
from nnstep.tutor.assignment import Assignment
from nnstep.tutor.marker import marker_of
from nnstep.tutor.what_if import what_if
from tests.formulas import check_formula, check_working
from tests.support import command, trace, values

pytestmark = pytest.mark.quick


def random_keys(seed):
    draw = Random(seed)
    inputs, grid = draw.randint(1, 4), draw.choice(([1, 2], [1, 4], [3, 1], [2, 2], [2, 3]))
    normalize = inputs > 1 and draw.random() < 0.3

    def rows(count):
        return [
            [draw.randint(1 if normalize else -9, 99 if normalize else 9) / 10 for _ in range(inputs)]
            for _ in range(count)
        ]

    keys = {
        "weights": rows(grid[0] * grid[1]),
        "samples": [{"x": x, "d": draw.randint(1, 2)} for x in rows(draw.randint(1, 4))],
        "predict": rows(2),
        "learning_rate": draw.choice((0.1, 0.25, 0.3)),
        "epochs": draw.randint(1, 3),
        "decay": draw.choice((1, 0.5)),
        "normalize": normalize,
    } | draw.choice(({"winner": "dot"}, {"distance": "squared"}, {"distance": "euclidean"}))
    if seed % 3 == 0:
        return keys | {"algorithm": "lvq", "classes": [draw.randint(1, 2) for _ in keys["weights"]]}
    shape = {
        "radius": draw.choice(([1], [2, 1, 0], [1.5])),
        "neighbourhood": draw.choice(("square", "diamond", "gaussian")),
    }
    return keys | {"algorithm": "som", "grid": grid} | draw.choice(({}, shape, shape))


@pytest.fixture(autouse=True)
def sixty_digits():
    with localcontext(prec=60):
        yield


def trained(keys):
    def unit(vector):
        vector = [Decimal(str(value)) for value in vector]
        return [value / sum(v * v for v in vector).sqrt() for value in vector] if keys["normalize"] else vector

    def winner(x):
        cost = (lambda a, b: -a * b) if "winner" in keys else (lambda a, b: (a - b) ** 2)
        costs = [round(sum(map(cost, x, row)), 40) for row in w]
        return costs.index(min(costs))

    def share(j, c, epoch, d):
        if keys["algorithm"] == "lvq":
            return (j == c) * (1 if keys["classes"][j] == d else -1)
        radii, shape = keys.get("radius", [0]), keys.get("neighbourhood")
        radius = Decimal(radii[min(epoch, len(radii) - 1)])
        down, across = (abs(a - b) for a, b in zip(*(divmod(n, keys["grid"][1]) for n in (j, c)), strict=True))
        if shape == "gaussian" and radius:
            return (-(down**2 + across**2) / (2 * radius**2)).exp()
        return int((down + across if shape == "diamond" else max(down, across)) <= radius)

    w, winners = [*map(unit, keys["weights"])], []
    for epoch in range(keys["epochs"]):
        eta = Decimal(str(keys["learning_rate"])) * Decimal(keys["decay"]) ** epoch
        for sample in keys["samples"]:
            c = winner(x := unit(sample["x"]))
            for j, row in enumerate(w):
                w[j] = unit([b + eta * share(j, c, epoch, sample["d"]) * (a - b) for a, b in zip(x, row, strict=True)])
            winners.append(c + 1)
    clusters, predictions = (
        [winner(unit(x)) + 1 for x in xs] for xs in ([s["x"] for s in keys["samples"]], keys["predict"])
    )
    return np.array(w, float), {"winners": winners, "clusters": clusters, "predictions": predictions}


@pytest.mark.parametrize("in_floats", [False, True])
@pytest.mark.parametrize("seed", range(60))
def test_random_scenarios(seed, in_floats, monkeypatch):
    """In floats, only step 1 is on the board, and each of the others is replayed."""
    if in_floats:
        monkeypatch.setattr(competition, "EXACT_LINES", 1)
    keys = random_keys(seed)
    w, choices = trained(keys)
    result = (work := open_work(keys)).result()
    assert choices.items() <= result.items()
    assert np.allclose(result["weights"], w, rtol=0, atol=1e-12)
    steps = {step: work.values(step) for step in range(1, len(result["winners"]) + 3)}
    shown = [value.value for lines in steps.values() for value in lines if value.role == "winner"]
    assert shown == result["winners"] + result["predictions"]
    last = [float(value.value) for value in steps[len(result["winners"])] if value.role == "weight"]
    assert np.allclose(last, w.ravel(), rtol=0, atol=1e-12)
    for value in steps[1 + seed % len(steps)] if seed < 20 else ():
        check_formula(value, 4)
        check_working(value, 4)


def test_a_tie_is_exact_and_is_told():
    # In floats, (0.2 − 0.1)² is above (0.2 − 0.3)².
    keys = ["weights=[[0.1], [0.3]]", "samples=[[0.2]]", "radius=0"]
    assert trace("som", *keys)["result"]["winners"] == [1]
    assert "There is a tie" in command("run", "som", *(part for key in keys for part in ("--set", key))).out


def test_rounding_leaves_a_loser_alone():
    result = trace("som", "weights=[[0.123], [0.987]]", "samples=[[0]]", "radius=0", "round=2")["result"]
    assert result["weights"] == [[0.06], [0.987]]


def verdicts(name, answers, *settings):
    return [mark.verdict for mark in marker_of(open_work(name, settings)).mark(answers)]


def test_the_marks_follow_a_student_s_own_winner():
    # Unit 1 then goes 0.6 of the way from (0.2, 0.6, 0.5, 0.9) to (1, 1, 0, 0), and unit 2 stays where it began.
    answers = {"D@1": "(0.86, 0.98)", "c@1": 1, "w1@1": "(0.68, 0.84, 0.2, 0.36)", "D2@2": 1.78}
    assert verdicts("kohonen", answers) == ["wrong", "carried", "carried", "carried"]
    # With unit 2 as the winner, the class is right, and it moves half of the way from (4, 2) to (3, 4).
    answers = {"winner@2": 2, "y@2": 2, "w2@2": "(3.5, 3)"}
    assert verdicts("lvq", answers) == ["wrong", "carried", "carried"]


def test_only_weights_that_move_are_asked_for():
    asked = Assignment(open_work("winner-takes-all")).asked
    assert {"w11@1", "w′21@1", "x′1@2"} <= asked.keys() and not {"w21@1", "w11@2", "w11@final"} & asked.keys()


@pytest.mark.parametrize(
    ("name", "slip"),
    [
        *(
            ("kohonen", slip)
            for slip in ("not-squared", "old-weights", "worst-wins", "losers-move", "rate-not-decayed")
        ),
        *(("som", slip) for slip in ("difference-reversed", "w-not-subtracted", "losers-move")),
        *(("winner-takes-all", slip) for slip in ("not-normalised", "worst-wins")),
        ("lvq", "always-towards"),
    ],
)
@pytest.mark.parametrize("left_out", [(), ("rate", "direction", "moved", "length", "neighbour")])
def test_each_slip_is_named(name, slip, left_out):
    made = values(trace(name, f"slip={slip}"))
    answers = {id: round(value["value"], 4) for id, value in made.items() if value["role"] not in left_out}
    first = next(mark for mark in marker_of(open_work(name)).mark(answers) if mark.verdict == "wrong")
    assert slip in [mistake.name for mistake in first.mistakes]


def test_a_sample_is_changed_in_every_epoch():
    changed = what_if(open_work("kohonen"), "x1=0.5", 5)
    assert [given.flat[0].value for given in changed.givens() if given.key == "samples.1.x"] == [0.5, 0.5]


def test_classes_may_have_names():
    samples = [{"x": [0, 1], "d": "cat"}, {"x": [3, 3], "d": "dog"}]
    keys = {"algorithm": "lvq", "η": 0.5, "weights": [[0, 0], [2, 2], [9, 9]], "classes": ["dog", "dog", "eel"]}
    work = open_work(keys | {"samples": samples, "predict": [[8, 8]]})
    assert work.result()["weights"] == [[0, -0.5], [2.5, 2.5], [9, 9]]
    assert (work.result()["accuracy"], work.result()["predicted_classes"]) == (0.5, ["eel"])
    assert what_if(work, "d=2", 1).result()["weights"][0] == [0, 0.5]


@pytest.fixture
def blobs(tmp_path):
    """Three classes of forty points, far apart, in a file that is sorted by class."""
    draw = Random(1)
    rows = [
        (round(draw.gauss(10 * k), 1), round(draw.gauss(k % 2 * 50), 1), "abc"[k]) for k in range(3) for _ in range(40)
    ]
    (tmp_path / "blobs.csv").write_text("\n".join(["u,v,kind", *(",".join(map(str, row)) for row in rows)]))

    def scenario(**keys):
        data = {"file": "blobs.csv", "target": "kind"} | keys.pop("data", {})
        keys = {"learning_rate": 0.2, "epochs": 5, "data": {k: v for k, v in data.items() if v}} | keys
        (path := tmp_path / "blobs.yaml").write_text(json.dumps(keys))
        return path

    return scenario, rows


def test_a_file_for_some_epochs(blobs):
    scenario, rows = blobs
    result = nnstep.run(scenario(algorithm="lvq", decay=0.5)).result
    samples = [{"x": [u, v], "d": kind} for u, v, kind in rows]
    keys = {"algorithm": "lvq", "classes": "abc", "weights": [row[:2] for row in rows[::40]], "normalize": False}
    w, choices = trained(keys | {"samples": samples, "predict": [], "learning_rate": 0.2, "decay": 0.5, "epochs": 5})
    assert np.allclose(result["weights"], w) and list(result["winners"]) == choices["winners"]
    assert result["accuracy"] == 1


def test_a_map_keeps_the_classes_of_a_file_apart(blobs):
    scenario, rows = blobs
    path = scenario(algorithm="som", grid="3x3", radius=[1, 1, 0], shuffle=True, data={"scale": "minmax"})
    clusters = nnstep.run(path).result["clusters"]
    assert len({(unit, row[2]) for unit, row in zip(clusters, rows, strict=True)}) == len(set(clusters))
    for arguments in (["run", path], ["run", path, "--detail", "table", "--lang", "zh"], ["why", path, "c@500"]):
        assert command(*arguments)[::2] == (0, "")


@pytest.mark.parametrize("name", ["kohonen", "winner-takes-all", "lvq"])
def test_variants_have_clear_winners_and_keep_their_classes(name):
    for variant in variants(original := open_work(name), 2, 1).scenarios:
        work = open_work(variant)
        assert work.task.classes() == original.task.classes() and work.result() != original.result()
        for step in range(1, work.reach(99) + 1):
            scores = sorted(value.value for value in work.values(step) if value.role == "distance")
            assert scores[1] - scores[0] >= 0.01


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"algorithm": "som", "units": 3, "data": {"target": None}}, "may be the class or an input"),
        ({"algorithm": "som"}, "number of units is not given"),
        ({"algorithm": "som", "units": 9, "round": 2, "epochs": 50}, "With `round`"),
        ({"algorithm": "som", "units": 3, "epochs": 2000}, "200,000 steps"),
        ({"algorithm": "lvq", "classes": ["a", "bb"]}, "No sample has the class `bb`"),
    ],
)
def test_refusals_with_a_file(blobs, keys, words):
    status, _, err = command("run", blobs[0](**keys))
    assert status == 2 and words in " ".join(err.split())


@pytest.mark.parametrize(
    ("name", "settings", "words"),
    [
        ("som", ["grid=[2, 3]"], "`grid` is for 6 units, and `weights` for 4"),
        ("som", ["weights=[[1, 2]]"], "from 2 to 400 units"),
        ("som", ["weights=[[1], [2]]"], "each sample has 2 inputs"),
        ("som", ["predict=[[1]]"], "each sample has 2 inputs"),
        ("som", ["radius=-1"], "0 or more"),
        ("som", ["decay=2"], "at most 1"),
        ("som", ["epochs=0"], "nothing to work out"),
        ("som", ["pin={c@1: 7}"], "The winner is no unit"),
        ("som", ["normalize=true", "samples=[[1, 1], [0, 0]]"], "Vector 2 is 0"),
        ("kohonen", ["neighbourhood=diamond"], "it needs `radius`"),
        ("lvq", ["classes=[1, 2]"], "`classes` is for 2 units"),
        ("lvq", ["classes=[a, b, a]"], "Expected a number"),
        ("lvq", ["samples=[[1, 2]]"], "have no classes"),
        ("lvq", ["samples=[{x: [1, 2], d: [0, 1]}]"], "one class"),
        ("lvq", ["samples=[{x: [1, 2], d: 3}]", "epochs=3000", "η=5"], "too large"),
    ],
)
def test_refusals(name, settings, words):
    status, _, err = command("run", name, *(part for setting in settings for part in ("--set", setting)))
    assert status == 2 and words in " ".join(err.split())


@pytest.mark.parametrize("name", ["kohonen", "winner-takes-all"])
def test_honest_rounding_is_never_wrong(name):
    made = values(trace(name, "round=3"))
    for roles in (("distance", "winner", "weight"), ("weight",)):
        answers = {id: f"{value['value']:.3f}" for id, value in made.items() if value["role"] in roles}
        assert set(verdicts(name, answers)) == {"right"}


def test_another_convention_is_followed_and_no_working_is_repeated(tmp_path):
    (sheet := tmp_path / "sheet.yaml").write_text("D1@1: 1.364\nD2@1: 0.990\nc@1: 2\nD1@2: 0.812\n")
    assert "`distance: euclidean`" in " ".join(command("check", "kohonen", sheet).out.split())
    sheet.write_text("D1@1: 1.7\nw21@1: 0.77\n")
    assert "[c = 2]" not in command("check", "kohonen", sheet).out
