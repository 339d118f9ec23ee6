"""nnstep.run, in a script and in a notebook."""

import subprocess
import sys

import nbclient
import nbformat
import numpy as np
import pytest

import nnstep

pytestmark = pytest.mark.quick


def test_steps_and_result():
    lesson = nnstep.run("perceptron")
    assert [step.values["net"].value for step in lesson.steps] == [3, 0.75, 0, -0.175, 0.25]
    assert (lesson.steps[-1].number, lesson.steps[-1].sample, len(lesson.steps[1:3])) == (5, 3, 2)
    assert lesson.result["weights"].tolist() == [0.9, -0.85, 0.1, 0.8]


def test_keywords_set_and_remove_keys():
    assert nnstep.run("perceptron", learning_rate=1).result["weights"].tolist() == [0, -0.5, 2, 2]
    assert nnstep.run("backprop", round=None).steps[0].values["Err6"].shown == "0.1312"


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
def test_arrays_are_read_as_they_print(dtype):
    x, weights = np.array([[0.3, 0.1, 0.2]], dtype), np.array([1, -1, -1])
    keys = {"algorithm": "perceptron", "learning_rate": 0.1, "weights": weights}
    for samples in ({"x": x, "d": np.array([False])}, [{"x": x[0], "d": np.int64(0)}]):
        assert nnstep.run(keys | {"samples": samples}).steps[0].values["net"].value == 0


@pytest.mark.parametrize("samples", [{"x": np.array([[np.nan]]), "d": [1]}, {"x": np.ones((2, 1)), "d": np.ones(3)}])
def test_bad_input_raises_a_value_error_that_names_the_key(samples):
    with pytest.raises(ValueError, match="samples"):
        nnstep.run({"algorithm": "lms", "learning_rate": 1, "samples": samples})


def test_export(tmp_path):
    assert nnstep.run("milk", lang="zh").export(tmp_path / "milk.md") == [tmp_path / "milk.md"]
    assert "频繁" in (tmp_path / "milk.md").read_text("utf-8")


def test_heavy_libraries_are_loaded_only_when_they_are_used():
    script = "import sys; from nnstep.cli import execute; execute(['run', 'backprop']); print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", script]).decode(errors="replace").split())
    assert not loaded & {"matplotlib", "prompt_toolkit", "docx", "pptx", "typst", "chardet", "python_calamine"}


def test_a_lesson_displays_itself_in_a_notebook(tmp_path, monkeypatch):
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell("import nnstep; nnstep.run('backprop')")])
    nbclient.NotebookClient(notebook, timeout=120).execute()
    html = notebook.cells[0].outputs[-1].data["text/html"]
    assert "<math" in html and "0.1311" in html and "image/svg" in html


def test_check_and_why():
    marks = nnstep.check("backprop", {"O6": 0.474, "Err6": 0.526})
    assert (marks.first_wrong, marks.answers[1].mistake) == ("Err6", "output-slope-left-out")
    assert "First wrong value" in str(marks) and "<table" in marks._repr_html_()
    assert nnstep.check("perceptron", {"w@2": np.array([0.9, -0.95, 0.2, 0.65])}).score == 1
    assert nnstep.why("backprop", "Err4", depth=1).values[0]["value"] == -0.0087
    assert nnstep.why("milk", "{coffee, jam}").kept is False
    with pytest.raises(nnstep.Problem, match="no answers"):
        nnstep.check("backprop", {"O6": None})


def test_a_step_displays_as_the_lesson_shows_it():
    step = nnstep.run("perceptron").steps[1]
    assert "0.1×(−1)×(−0.5)" in str(step) and "Step 2" in step._repr_html_() and "Step 1" not in step._repr_html_()
