"""Samples from users' files."""

import numpy as np
import openpyxl
import pytest

import nnstep
from tests.support import trace, values

ROWS = [("a", "b", "kind"), (1.5, 10, "猫"), (2.5, 30, "狗"), (4, 20, "猫"), (0.5, 50, "狗")]
CLEAN = "".join(",".join(map(str, row)) + "\n" for row in ROWS)


def scenario(path, **data):
    return {"algorithm": "delta", "learning_rate": 0.1, "bias": 0, "data": {"file": str(path), "target": "kind"} | data}


def written(folder, content, name="data.csv"):
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder / name


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.encode("gbk"),
        CLEAN.encode("utf-16"),
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", ";").replace(".", ","),
        "My measurements\n\n" + CLEAN.upper() + "\n,,\n",
    ],
)
def test_a_file_as_people_save_it_gives_the_same_result(tmp_path, content):
    clean = trace(scenario(written(tmp_path, CLEAN, "clean.csv")))["result"]
    assert trace(scenario(written(tmp_path, content)))["result"] == clean
    assert clean["labels"] == ["狗", "猫"]


def test_a_workbook_is_read_like_its_csv(tmp_path):
    book = openpyxl.Workbook()
    for row in ROWS:
        book.active.append(row)
    book.save(tmp_path / "data.xlsx")
    assert trace(scenario(tmp_path / "data.xlsx"))["result"] == trace(scenario(written(tmp_path, CLEAN)))["result"]


def test_columns_of_a_file_with_no_header_go_by_number(tmp_path):
    path = written(tmp_path, CLEAN.split("\n", 1)[1])
    assert len(nnstep.run(scenario(path, target=3)).steps) == 4
    numeric = written(tmp_path, "1,2,3\n4,5,6\n", "numbers.csv")
    assert len(nnstep.run(scenario(numeric, target=3)).steps) == 2


@pytest.mark.parametrize(
    ("cell", "words"),
    [("", "Column `b` has no value"), ("n/a", "no value"), ("3O", "holds `3O`"), ("inf", "holds `inf`")],
)
def test_a_bad_cell_is_named_by_row_and_column(tmp_path, cell, words):
    with pytest.raises(nnstep.Problem, match=f"data.csv, line 3: .*{words}"):
        nnstep.run(scenario(written(tmp_path, CLEAN.replace("30", cell))))


@pytest.mark.parametrize("scale", ["minmax", "standard"])
def test_scaling_is_fitted_on_the_training_rows_alone(tmp_path, scale):
    traced = trace(scenario(written(tmp_path, CLEAN), scale=scale, test=0.25))
    (held,) = traced["result"]["held_out"]
    a = np.array([row[0] for number, row in enumerate(ROWS) if number not in (0, held)])
    expected = (a - a.min()) / np.ptp(a) if scale == "minmax" else (a - a.mean()) / a.std()
    assert [values(traced)[f"x′1@{step}"]["value"] for step in (1, 2, 3)] == pytest.approx(expected)


@pytest.mark.parametrize(("file", "target"), [("iris.csv", "species"), ("iris.arff", "class")])
def test_iris_trains_to_96_percent(data, file, target):
    keys = {
        "algorithm": "backprop",
        "layers": [4, 8, 3],
        "bias": 0,
        "learning_rate": 0.3,
        "epochs": 200,
        "shuffle": True,
    }
    lesson = nnstep.run(keys | {"data": {"file": data / file, "target": target, "scale": "standard"}})
    assert (lesson.result["outputs"].argmax(axis=1) == np.repeat([0, 1, 2], 50)).mean() >= 0.96
    assert "Confusion table" in str(lesson)


def test_two_spellings_of_a_class_are_refused(tmp_path):
    path = written(tmp_path, "a,kind\n1,cat\n2,dog\n3,Cat\n4,cat\n")
    with pytest.raises(nnstep.Problem, match=r"line 4: These names differ only in letter case.*`cat`, `Cat`"):
        nnstep.run(scenario(path))
