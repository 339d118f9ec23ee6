"""The HTML page, in Chromium and in Firefox."""

import re
from itertools import count

import pytest
from selenium.webdriver import ActionChains, Keys

from nnstep.core.maths import Array, Numeral
from nnstep.page.blocks import Column, Equation, Note, Row, Section, Table
from nnstep.page.figures import Scene, Tiles
from nnstep.page.working import FORMULA, NAME, VALUE, WORKING
from nnstep.writers import html
from tests.documents import browsers
from tests.documents.browsers import DESKTOP, PHONE, Page
from tests.documents.samples import MARKUP, NUMBERS, PRINTED, built, marked_up, of_sections, oversized, real

VALUES = "td.value > span"


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def browser(request):
    with getattr(browsers, request.param)() as driver:
        yield driver


@pytest.fixture(scope="module")
def perceptron():
    return html.write(real("perceptron"))


@pytest.fixture
def visit(browser, tmp_path):
    """Opens a page. It must raise no error and ask for no other file."""
    pages, numbers = [], count()

    def opened(content, address="", size=DESKTOP):
        assert not pages or pages[-1].trouble() == []
        pages.append(Page(browser, tmp_path / f"{next(numbers)}.html", content, address, size))
        return pages[-1]

    yield opened
    assert pages[-1].trouble() == []


def seen(page):
    """How many rows are uncovered, and which values."""
    return len(page.texts(".pane tbody tr")), page.texts(VALUES)


def heading(page):
    return "".join(page.texts("h2"))


def working(rows):
    return Table((NAME, FORMULA, WORKING, VALUE), [Row([f"row {n}", "a", "b", n]) for n in range(rows)])


def test_a_row_comes_first_and_its_value_one_press_later(visit, perceptron):
    page = visit(perceptron)
    page.press("2", Keys.ENTER)
    states = [(1, []), (1, ["0.75"]), (2, ["0.75"]), (2, ["0.75", "1"])]
    assert seen(page) == states[0]
    for key, expected in zip([Keys.SPACE, Keys.RIGHT, Keys.PAGE_DOWN], states[1:], strict=True):
        page.press(key)
        assert seen(page) == expected
    for key, expected in zip([Keys.LEFT, Keys.PAGE_UP], states[2:0:-1], strict=True):
        page.press(key)
        assert seen(page) == expected
    page.driver.refresh()
    assert seen(page) == states[1]
    page.press(Keys.RIGHT, shift=True)
    assert "0.65" in seen(page)[1]


@pytest.mark.parametrize("size", [DESKTOP, PHONE])
def test_the_first_screen_has_the_title_and_says_what_to_press(visit, perceptron, size):
    page = visit(perceptron, size=size)
    assert page.in_view("h1") == [page.driver.title]
    assert "Space" in page.texts("#hint")[0]
    page.press("2", Keys.ENTER)
    assert page.texts("#hint") == []


def test_the_page_follows_its_address_and_the_browsers_back_button(visit, perceptron):
    page = visit(perceptron)
    page.press("2", Keys.ENTER, Keys.SPACE, "4", Keys.ENTER)
    page.driver.get(page.url + "#all")
    assert len(page.texts("h2")) > 5
    page.driver.back()
    assert heading(page).startswith("Step 4")
    page.driver.back()
    assert heading(page).startswith("Step 2") and seen(page) == (1, ["0.75"])
    page.driver.get(page.url + "#999.9")
    assert page.in_view("h1")


def test_the_contents_give_the_keyboard_back(visit, perceptron):
    page = visit(perceptron)
    page.press("2", Keys.ENTER)
    for opens in (page.find("#jump").click, lambda: page.find("#jump").send_keys(Keys.ENTER)):
        opens()
        assert page.in_view("#contents button")
        before = seen(page)
        page.press(Keys.ESCAPE, Keys.SPACE)
        assert seen(page) != before and not page.texts("#contents")


def test_a_typed_number_shows_and_says_if_there_is_no_such_step(visit, perceptron):
    page = visit(perceptron)
    page.press("4")
    assert page.in_view("#typed") == ["Step 4: press Enter"]
    page.press("7")
    assert page.in_view("#typed") == ["Step 47 is not on this page"]
    page.press(Keys.BACKSPACE, Keys.ENTER)
    assert heading(page).startswith("Step 4") and page.texts("#typed") == []


def test_quick_clicks_all_count_and_select_nothing(visit):
    page = visit(html.write(built(working(5))))
    ActionChains(page.driver).double_click(page.find("h2")).double_click().perform()
    assert seen(page) == (3, ["0", "1"])
    assert page.ask("getSelection().toString()") == ""


@pytest.mark.parametrize("size", [DESKTOP, PHONE])
def test_a_clicker_passes_no_row_unseen_and_back_undoes_each_press(visit, size):
    tall = Table([Column("n")], [Row([f"item {n}"]) for n in range(45)])
    lesson = of_sections(Section("A", [tall, working(2), tall, Note("End.", reveals=True)]), Section("B", [Note("b")]))
    page = visit(html.write(lesson), size=size)
    screens = [page.in_view("h2, td > span, p")]
    while page.find("#next").is_enabled():
        page.press(Keys.PAGE_DOWN)
        screens.append(page.in_view("h2, td > span, p"))
    middle = next(index for index, screen in enumerate(screens) if "row 1" in screen)
    for half in (screens[: middle + 1], screens[middle:]):
        assert {text for screen in half for text in screen} >= {row.cells[0] for row in tall.rows}
    for screen in screens[-2::-1]:
        page.press(Keys.PAGE_UP)
        assert page.in_view("h2, td > span, p") == screen
    assert not page.find("#back").is_enabled()


@pytest.mark.parametrize("size", [DESKTOP, PHONE])
def test_the_state_the_sample_and_the_headings_stay_in_view(visit, size):
    step = Section("Step", [working(60)], aside="the sample", status="the weights", step=1)
    page = visit(html.write(of_sections(Section("", [Note("Preface")]), step)), "#2.81", size)
    kept = ["the sample", "Formula", "row 40"]
    assert set(page.in_view("p, th, td")) >= {"the weights", *kept}
    page.press("a")
    page.ask("document.querySelectorAll('tbody tr')[40].scrollIntoView({block: 'center'})")
    assert set(page.in_view("p, th, td")) >= set(kept)


def test_a_phone_steps_by_taps_and_swipes(visit, perceptron):
    page = visit(perceptron, size=PHONE)
    page.find("#jump").click()
    page.driver.find_element("xpath", "//button[starts-with(., 'Step 2')]").click()
    page.touch((180, 500))
    assert seen(page) == (1, ["0.75"])
    page.touch((280, 500), (200, 500), (120, 500))
    assert seen(page) == (2, ["0.75"])
    page.touch((120, 500), (200, 500), (280, 500))
    assert seen(page) == (1, ["0.75"])


def test_a_table_too_wide_for_a_phone_names_each_value_even_while_it_is_held(visit):
    columns = [Column(f"Heading {n}", "value") for n in range(12)]
    page = visit(html.write(built(Table(columns, [Row(NUMBERS[:12])]))), size=PHONE)
    labels = """[...document.querySelectorAll('td')].map((cell) => getComputedStyle(cell, '::before'))
        .filter((label) => label.visibility === 'visible' && label.content !== 'none').length"""
    assert (page.ask(labels), page.texts(VALUES)) == (12, [])
    assert page.find("td:last-child").get_attribute("data-name") == "Heading 11"
    page.press(Keys.SPACE)
    assert page.in_view(VALUES) == NUMBERS[:12]


def test_on_a_projector_the_working_stays_a_table_beside_its_figure(visit):
    page = visit(html.write(real("backprop", "zh")))
    page.press("1", Keys.ENTER)
    page.press(Keys.RIGHT, shift=True)
    assert page.texts(".stacked") == [] and page.in_view("th")


def test_a_matrix_too_wide_for_a_phone_scrolls_and_shows_that_it_does(visit):
    def edge(columns):
        """The colour at the right edge of an equation."""
        page = visit(html.write(built(Equation(Array(((Numeral("1"),) * columns,) * 3)))), size=PHONE)
        box = page.box(".equation")
        return page.colour_at(box["right"] - 3, box["top"] + 2)

    assert edge(2) == (255, 255, 255) != edge(40)


@pytest.mark.parametrize("lesson", [oversized, lambda: real("backprop", "zh"), lambda: real("milk")])
def test_nothing_runs_off_a_phone(visit, lesson):
    page = visit(html.write(lesson()), "#all", PHONE)
    assert page.ask("document.documentElement.scrollWidth") <= PHONE[0]
    assert page.ask("[...document.querySelectorAll('.table')].every((t) => t.scrollWidth <= t.clientWidth + 1)")
    assert page.ask("[...document.images].every((image) => image.naturalWidth > 0)")
    assert page.in_view("nav button") == page.texts("nav button")


@pytest.mark.parametrize("size", [DESKTOP, PHONE])
def test_the_figure_stays_by_the_working_and_shows_an_answer_only_with_its_row(visit, size):
    page = visit(html.write(real("backprop")), size=size)
    page.press("1", Keys.ENTER)

    def drawn():
        groups = "[...document.querySelectorAll('.current svg text')].filter((t) => !t.closest('[display=none]'))"
        return " ".join(page.ask(f"{groups}.map((text) => text.textContent)"))

    place, answer = page.box(".current .scenes"), PRINTED["backprop"]
    while answer not in page.texts(VALUES):
        assert answer not in drawn()
        page.press(Keys.SPACE)
    assert answer in drawn() and answer in page.in_view(VALUES)
    pane = page.box(".current .pane")
    assert page.box(".current .scenes") == place and page.in_view(".scenes figure")
    assert place["left"] >= pane["right"] - 1 if size == DESKTOP else place["bottom"] <= pane["top"] + 1
    page.press(Keys.LEFT)
    assert answer not in drawn()


def test_text_in_a_scene_stays_text(visit):
    scene = Scene(Tiles("tiles", "</svg>", [[text] for text in MARKUP]))
    page = visit(html.write(of_sections(Section("Step", [working(1)], scenes=lambda: [scene]))))
    assert page.texts(".scenes text") == MARKUP


def test_everything_shows_without_scripts_in_print_and_on_request(visit, perceptron):
    still = visit(re.sub(rb"(?s)<script>.*</script>", b"", perceptron))
    everything = seen(still)
    assert PRINTED["perceptron"] in everything[1] and not still.texts("nav")
    page = visit(perceptron)
    page.press("2", Keys.ENTER)
    paper = page.printed()
    assert "0.175" in paper and "Contents" not in paper and "Space" not in paper
    page.find("#mode").click()
    assert seen(page) == everything


def test_text_stays_text(visit):
    page = visit(html.write(marked_up()), "#all")
    assert page.driver.title == r"</title> \end{document} #x $"
    assert page.texts(".pane p") == MARKUP
    assert [word.replace("\xa0", " ") for word in page.texts("td:nth-child(2)")] == [f"{{{each}}}" for each in MARKUP]


def test_a_worksheet_holds_no_answer_even_in_its_source(visit):
    content = html.write(real("backprop", worksheet=True))
    assert PRINTED["backprop"].encode() not in content
    for size in (DESKTOP, PHONE):
        assert visit(content, size=size).box("td.working")["height"] > 30


def test_a_fragment_has_no_script_and_leaves_its_neighbours_alone(visit):
    neighbour = "<!doctype html><meta charset=utf-8><h1>A</h1><p class=wrong>B</p><table><td class=value>C</table>"
    styles = """[...document.querySelectorAll('body, body > :not(div), body > table td')].map(
        e => ['color', 'font', 'margin', 'padding', 'textAlign'].map(name => getComputedStyle(e)[name]))"""
    alone = visit(neighbour.encode()).ask(styles)
    fragment = html.fragment(real("backprop").handout())
    page = visit((neighbour + fragment).encode())
    assert "<script" not in fragment
    assert page.ask(styles) == alone
    assert any(PRINTED["backprop"] in value for value in seen(page)[1])


def test_a_fragment_without_matplotlib_says_what_to_install(monkeypatch):
    monkeypatch.setattr(html, "find_spec", lambda _: None)
    assert "pip install matplotlib" in html.fragment(marked_up().handout())


def test_a_line_of_matrices_comes_before_its_answer(visit):
    page = visit(html.write(real("matrix-step")))
    while not page.texts(".held"):
        page.press(Keys.SPACE)
    (asked,) = page.texts(".current .equation")
    page.press(Keys.SPACE)
    (answered,) = page.texts(".current .equation")
    assert "?" in asked and "?" not in answered and answered.startswith(asked.partition("?")[0])
