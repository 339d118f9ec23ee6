import csv
import math
from io import StringIO

import openpyxl

from nnstep.page.work import Sheet
from nnstep.writers.formats import export, render
from nnstep.writers.spreadsheet import csv_bytes
from tests.documents.samples import real
from tests.office.opening import convert


def rows(content):
    return list(csv.DictReader(StringIO(content.decode("utf-8-sig"))))


def test_the_perceptron_lectures_nets_are_there():
    nets = [row for row in rows(render(real("perceptron"), "csv")) if row["role"] == "net"]
    assert [float(row["value"]) for row in nets if row["step"] != "final"][:5] == [3, 0.75, 0, -0.175, 0.25]
    assert nets[1]["working"].startswith("1×1 + (−1)×(−0.5) + 0×(−2) + 0.5×(−1.5)")


def test_steps_are_chosen_and_a_worksheet_is_blank():
    found = rows(render(real("perceptron", steps="2", worksheet=True), "csv"))
    assert {row["step"] for row in found} - {"final"} == {"2"}
    assert all(row["formula"] and not row["working"] and not row["value"] for row in found)


def test_apriori_gives_itemsets_and_rules_but_not_on_a_worksheet(tmp_path):
    itemsets, rules = export(real("milk", "zh"), tmp_path / "milk.csv")
    assert (itemsets.name, rules.name) == ("milk.csv", "milk-rules.csv")
    assert len(rows(itemsets.read_bytes())) == 5 + 5 + 1
    assert itemsets.read_bytes().startswith(b"\xef\xbb\xbf")
    (sheet,) = export(real("milk", worksheet=True), tmp_path / "sheet.csv")
    assert {row["value"] for row in rows(sheet.read_bytes())} == {""}


def test_a_spreadsheet_runs_no_text_and_keeps_numbers_as_numbers(tmp_path):
    texts = ["=1+1", "+1+1", "-1+1", "@SUM(1)", "\t=1+1", "\r=1+1", "＝1+1", 'a,"b"', "牛奶", "010", "1:30"]
    content = csv_bytes(Sheet(["=A2", "n"], [*([text, -0.5] for text in texts), ["x", -math.inf]]))
    # The filter's options: commas, double quotes, UTF-8, from line 1, and quoted fields as text.
    path = convert(tmp_path, {"s.csv": content}, "xlsx", "--infilter=CSV:44,34,76,1,,0,true")["s.csv"]
    head, *body, last = openpyxl.load_workbook(path).active.iter_rows()
    assert {row[0].data_type for row in (head, *body)} == {"s"}
    assert not any(row[0].value.lstrip().startswith(tuple("=+-@＝")) for row in (head, *body))
    assert [row[0].value for row in body[-4:]] == texts[-4:]
    assert {row[1].value for row in body} == {-0.5}
    assert last[1].value == "−∞"
