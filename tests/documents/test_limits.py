import pytest

from nnstep.catalog import open_work
from nnstep.core.problem import Problem
from nnstep.page.blocks import Table
from nnstep.page.lesson import Lesson
from nnstep.writers.limits import whole_handout


def training(epochs, **keys):
    samples = [{"x": [a, b], "d": a ^ b} for a in (0, 1) for b in (0, 1)]
    keys |= {"algorithm": "backprop", "learning_rate": 0.5, "seed": 1, "epochs": epochs, "samples": samples}
    return open_work(keys | {"layers": [{"units": 2}, {"units": 1}]})


@pytest.mark.parametrize(("detail", "most_rows"), [("full", 1000), ("full", 100), ("table", 100)])
def test_a_long_run_is_refused_before_its_steps_are_built(monkeypatch, detail, most_rows):
    work, built = training(50), []
    step = work.step
    monkeypatch.setattr(work, "step", lambda number, **how: built.append(number) or step(number, **how))
    monkeypatch.setattr(work, "summary", built.extend)
    with pytest.raises(Problem, match="--steps"):
        whole_handout(Lesson(work, steps="all", detail=detail), most_rows)
    assert len(built) <= 3


@pytest.mark.parametrize("worksheet", [False, True])
def test_a_run_of_unequal_steps_is_taken_right_up_to_the_limit(worksheet):
    lesson = Lesson(training(8, batch=4), steps="4-32", worksheet=worksheet)
    blocks = [block for section in lesson.handout().sections for block in section.blocks]
    rows = sum(len(block.rows) if isinstance(block, Table) else 1 for block in blocks)
    assert sum(len(section.blocks) for section in whole_handout(lesson, rows).sections) == len(blocks)
    with pytest.raises(Problem):
        whole_handout(lesson, rows - 1)
