"""A mid-term by the manual's own commands, handed in through real browsers."""

import csv
import re
import shlex
import time

import openpyxl
import pytest
from selenium.webdriver import Keys

from tests.documents import browsers
from tests.documents.browsers import DESKTOP, PHONE, Page
from tests.support import ROOT, command

MANUAL = (ROOT / "docs" / "exams.md").read_text("utf-8")
PAPER = re.search(r"```yaml\n(.*?)```", MANUAL, re.DOTALL)[1]
MAKE, CHECK = (
    shlex.split(re.search(rf"^\$ nnstep ({name} midterm.*)", MANUAL, re.MULTILINE)[1]) for name in ("make", "check")
)
FILL = """arguments[0].forEach(([id, answer]) => {
    const box = [...document.querySelectorAll('[data-id]')].find((box) => box.dataset.id === id);
    while (!box.offsetParent) box.closest('.typed').querySelector('.more').click();
    box.value = answer;
    box.dispatchEvent(new Event('input', {bubbles: true}));
})"""
SHOWN = "[...document.querySelectorAll('[data-id]')].filter((b) => b.offsetParent).map((b) => [b.dataset.id, b.value])"


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def browser(request, tmp_path_factory):
    downloads = tmp_path_factory.mktemp("handed-in")
    with getattr(browsers, request.param)(downloads) as driver:
        yield driver, downloads


def hand_in(page, downloads, number, name, answers):
    page.find("#number").send_keys(number)
    page.find("#name").send_keys(name)
    page.ask(FILL, list(answers.items()))
    page.find("#save").click()
    deadline = time.monotonic() + 30
    while not any(file.stat().st_size for file in downloads.glob(f"{number}*.txt")):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    assert page.trouble() == []


def clear(page):
    page.ask("!(window.confirm = () => true)")
    page.find("#clear").click()


def test_a_class_hands_in_two_versions_and_the_workbook_has_their_grades(browser, tmp_path, monkeypatch):
    driver, downloads = browser
    monkeypatch.chdir(tmp_path)
    (tmp_path / "midterm.yaml").write_text(PAPER, "utf-8")
    assert command(*MAKE).status == 0
    folder = tmp_path / "midterm"
    with (folder / "keys" / "answers.csv").open(encoding="utf-8-sig") as file:
        keys = {row.pop("student"): {k: v for k, v in row.items() if ":" in k and v} for row in csv.DictReader(file)}
    keys = {v: {name.replace("theta", "θ"): answer for name, answer in key.items()} for v, key in keys.items()}

    def sit(version, size=DESKTOP):
        return Page(
            driver, tmp_path / f"{version}.html", (folder / "students" / version / "paper.html").read_bytes(), size=size
        )

    hand_in(page := sit("A"), downloads, "007001", "Ann Lee", keys["A"])
    clear(page)
    hand_in(sit("A"), downloads, "007002", "=王五", {k: v for k, v in keys["A"].items() if not k.startswith("3:")})
    one_a_line = {k: v.replace("}, {", "}\n{").replace("; ", "\n") for k, v in keys["B"].items()}
    hand_in(page := sit("B", PHONE), downloads, "007003", "李四", one_a_line)
    assert page.ask("document.documentElement.scrollWidth") <= PHONE[0]
    clear(page)
    hand_in(sit("B"), downloads, "007004", "Cy", keys["A"])

    status, _, err = command(*[downloads if word == "bo.txt" else word for word in CHECK])
    assert status == 1, err
    heading, *rows = openpyxl.load_workbook("grades.xlsx").worksheets[0].values
    assert heading == ("Student number", "Name", "Version", "Q1", "Q2", "Q3", "Grade", "Notes")
    assert rows[:3] == [
        ("007001", "Ann Lee", "A", 30, 40, 30, 100, None),
        ("007002", "=王五", "A", 30, 40, 0, 70, None),
        ("007003", "李四", "B", 30, 40, 30, 100, None),
    ]
    assert rows[3][6] < 25 and "fit version A" in rows[3][7]
    assert openpyxl.load_workbook("grades.xlsx").worksheets[0]["B3"].data_type == "s"


def test_a_worksheet_adds_steps_and_keeps_what_was_typed_over_a_reload(browser, tmp_path):
    driver, _ = browser
    content = command("run", "perceptron", "--worksheet", "--format", "html").out.encode()
    page = Page(driver, tmp_path / "sheet.html", content, size=PHONE)

    def shown():
        return dict(page.ask(SHOWN))

    assert "net@2" not in shown()
    page.find('[data-id="net@1"]').send_keys("3", Keys.ENTER)
    page.press("1")
    page.find(".more").click()
    page.press("1 + 0.5 − 0.75")
    driver.refresh()
    assert {name: typed for name, typed in shown().items() if typed} == {
        "net@1": "3",
        "o@1": "1",
        "net@2": "1 + 0.5 − 0.75",
    }
    assert "net@3" not in shown()

    page.find("#text").click()
    assert not page.find("#copy").is_displayed()  # A name is needed first.
    page.find("#name").send_keys("Ann")
    page.find("#text").click()
    (tmp_path / "ann.txt").write_text(page.find("#copy").get_property("value"), "utf-8")
    status, out, _ = command("check", "perceptron", tmp_path / "ann.txt")
    assert status == 0 and "3 right" in out
    assert "One row a step" in (printed := page.printed()) and "Save my answers" not in printed
    clear(page)
    driver.refresh()
    assert not any(shown().values()) and page.trouble() == []
