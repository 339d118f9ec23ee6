from tests.support import command


def test_force_keeps_a_copy_of_each_file_that_was_written_in(tmp_path):
    make = ("make", "perceptron", "--count", 2, "--out", tmp_path, "--force")
    command(*make)
    blank = (tmp_path / "class.csv").read_bytes()
    for marks in (b"first", b"second"):
        (tmp_path / "class.csv").write_bytes(marks)
        assert "class.csv.bak" in command(*make).err
    assert {path.name: path.read_bytes() for path in tmp_path.rglob("*.bak*")} == {
        "class.csv.bak": b"first",
        "class.csv.bak1": b"second",
    }
    assert (tmp_path / "class.csv").read_bytes() == blank
