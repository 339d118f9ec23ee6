"""Only a file that the user named as an export is replaced. Whatever else they wrote is kept."""

import pytest

import nnstep
from nnstep.core.files import kept_apart, safe_name
from tests.homework.making import contents
from tests.support import command

pytestmark = pytest.mark.quick
COMMANDS = {
    "saved.yaml": ["run", "perceptron", "--save", "saved.yaml"],
    "out-rules.csv": ["run", "milk", "--export", "out.csv"],
    "out-loss.svg": ["run", "backprop", "--set=epochs=5", "--export", "out.svg"],
    "fb/perceptron-lecture.md": ["check", "perceptron", "perceptron-lecture", "--feedback", "fb"],
}


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def changed(arguments):
    return [*arguments, "--set", "min_confidence=90%" if "milk" in arguments else "learning_rate=0.05"]


@pytest.mark.parametrize(("name", "arguments"), COMMANDS.items())
def test_a_second_run_replaces_what_the_first_wrote_and_leaves_nothing_else(tmp_path, name, arguments):
    command(*arguments)
    first = contents(tmp_path)
    assert "Kept" not in command(*changed(arguments)).err
    assert contents(tmp_path).keys() == first.keys()
    assert contents(tmp_path)[name] != first[name]
    assert not list(tmp_path.rglob(".*"))


@pytest.mark.parametrize(("name", "arguments"), COMMANDS.items())
@pytest.mark.parametrize("edited", [False, True])
def test_a_users_own_or_edited_file_is_kept_once(tmp_path, name, arguments, edited):
    if edited:
        command(*arguments)
    (tmp_path / name).parent.mkdir(exist_ok=True)
    with (tmp_path / name).open("a") as file:
        file.write("# mine\n")
    mine = contents(tmp_path)[name]
    assert f"{(tmp_path / name).name}.bak" in command(*changed(arguments)).err
    command(*arguments)
    assert {key: content for key, content in contents(tmp_path).items() if ".bak" in key} == {f"{name}.bak": mine}
    assert b"# mine" not in contents(tmp_path)[name]


def test_a_comment_stays_in_its_feedback_while_the_marks_do(tmp_path):
    command(*COMMANDS[name := "fb/perceptron-lecture.md"])
    with (tmp_path / name).open("a") as file:
        file.write("Well done.\n")
    before = contents(tmp_path)
    command(*COMMANDS[name])
    assert contents(tmp_path) == before


def test_a_named_export_is_replaced(tmp_path):
    (tmp_path / "out.md").write_text("mine")
    command("run", "perceptron", "--export", "out.md")
    assert list(contents(tmp_path)) == ["out.md"] and contents(tmp_path)["out.md"] != b"mine"


def test_with_nowhere_to_keep_records_nothing_is_lost(tmp_path, monkeypatch):
    (tmp_path / "file").write_text("")
    monkeypatch.setenv("NNSTEP_RECORDS", str(tmp_path / "file"))
    statuses = [command(*arguments).status for arguments in (COMMANDS["saved.yaml"], changed(COMMANDS["saved.yaml"]))]
    assert statuses == [0, 0] and (tmp_path / "saved.yaml.bak").is_file()


def test_python_warns_of_a_file_that_it_kept(tmp_path):
    (tmp_path / "out-rules.csv").write_text("mine")
    with pytest.warns(UserWarning, match="out-rules.csv.bak"):
        nnstep.run("milk", lang="en").export("out.csv")


def test_force_keeps_what_was_added_at_any_depth(tmp_path):
    make = ("make", "perceptron", "--count", 1, "--out", ".", "--force")
    command(*make)
    (scan := tmp_path / "students/variant-01/scans/1.txt").parent.mkdir()
    scan.write_text("mine")
    assert command(*make, "--seed", 2).status == 0
    assert scan.read_text() == "mine"
    assert [path.name for path in tmp_path.glob(".*")] == [".nnstep-make"]


def test_names_keep_their_combining_marks_and_stay_apart():
    names = ["राम", "रीमा", "a/b", "A:B", "CON", "!"]
    assert kept_apart(map(safe_name, names)) == ["राम", "रीमा", "a-b", "A-B-2", "CON_", "student"]
