import openpyxl
import pytest

from nnstep.core.problem import Problem
from nnstep.scenario.tables import read_table

pytestmark = pytest.mark.quick

ROWS = [["商品", "数量"], ["全脂牛奶", "2"], ["面包卷", "1"]]


@pytest.fixture
def read(tmp_path):
    def read(content, name="table.csv", **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(tmp_path / name, **options)

    return read


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk"])
@pytest.mark.parametrize(("mark", "end"), [(",", "\n"), (";", "\r\n"), ("\t", "\r"), (" | ", "\n")])
def test_encodings_delimiters_and_line_ends(read, encoding, mark, end):
    table = read(end.join(map(mark.join, ROWS)).encode(encoding))
    assert table.rows == ROWS
    assert bool(table.encoding) == (not encoding.startswith("utf-8"))


def test_rows_keep_their_lines(read):
    table = read('a, b\n\n,\n"c\nd", "e,f"\ng\n')
    assert (table.rows, table.lines) == ([["a", "b"], ["c\nd", "e,f"], ["g"]], [1, 4, 6])


def test_semicolons_with_decimal_commas(read):
    table = read("5,1;3,5\n4,9;3")
    assert (table.rows, table.decimal_comma) == ([["5,1", "3,5"], ["4,9", "3"]], True)
    assert read("sep=;\na,b,c;d\n").rows == [["a,b,c", "d"]]


def test_dat_files_are_split_at_spaces(read):
    assert read("1 2  3 \n4\n", "baskets.dat").rows == [["1", "2", "3"], ["4"]]


@pytest.mark.parametrize("wanted", [(), ("B",)])
def test_titles_above_the_header(read, wanted):
    table = read("Report,,\nDate:,today,\n\na,b,c\n1,2,3\n4,5,6").headed(wanted)
    assert (table.rows[0], table.lines[0], table.column("B")) == (["a", "b", "c"], 4, 1)


def test_a_missing_column(read):
    with pytest.raises(Problem, match="Did you mean `species`"):
        read("x,species\n1,a").column("speces")


def test_arff(read):
    text = "@relation r\n@attribute 'a b' {x, y} % note\n@attribute n real\n@data\n% note\nx,3\n?,?\n{1 0.5}\n"
    table = read(text, "table.arff")
    assert table.rows == [["a b", "n"], ["x", "3"], ["", ""], ["x", "0.5"]]
    assert (table.lines, table.declared) == ([4, 6, 7, 8], True)


def test_workbooks(tmp_path):
    book, path = openpyxl.Workbook(), tmp_path / "book.xlsx"
    sheet = book.create_sheet("Data")
    sheet["B3"], sheet["C3"], sheet["B4"], sheet["C4"] = " x ", "010", 3, 0.1 + 0.2
    book.save(path)
    for name in ("", "data", "2"):
        table = read_table(path, sheet=name)
        assert (table.rows, table.lines) == ([["x", "010"], ["3", "0.3"]], [3, 4])
    with pytest.raises(Problem, match="Did you mean `Data`"):
        read_table(path, sheet="Date")
    sheet["XFD1048576"] = 1
    book.save(path)
    with pytest.raises(Problem, match="too large"):
        read_table(path)


@pytest.mark.parametrize(
    ("content", "name", "options", "message"),
    [
        ("\n,\n", "table.csv", {}, "no rows"),
        ('a,b\nc,"d\ne,f', "table.csv", {}, "line 2: A quotation mark"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\1", "table.csv", {}, "Save it as CSV"),
        ("a,b", "table.csv", {"encoding": "klingon"}, "klingon"),
        ("a,b", "table.csv", {"encoding": "zlib"}, "zlib"),
        ("a,b", "table.csv", {"sheet": "1"}, "Only a workbook"),
        ("a,b", "table.xlsx", {}, "as a workbook"),
        ("PK broken", "table.xlsx", {}, "as a workbook"),
        ("@relation r\n@attribute a {x}\n@data\nx\nz", "table.arff", {}, "line 5: This is not valid ARFF"),
        ("a,b", "table.arff", {}, "not valid ARFF"),
    ],
)
def test_refusals(read, content, name, options, message):
    with pytest.raises(Problem, match=message):
        read(content, name, **options)
