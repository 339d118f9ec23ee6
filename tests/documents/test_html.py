"""The HTML page, in Chromium."""

from contextlib import ExitStack

import pytest
from playwright.sync_api import sync_playwright

from nnstep.writers import html
from tests.documents.samples import MARKUP, PRINTED, marked_up, oversized, real
from tests.programs import need

PHONE = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}


@pytest.fixture(scope="module")
def browser():
    program = need("chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture(scope="module")
def perceptron():
    return html.write(real("perceptron"))


@pytest.fixture
def visit(browser, tmp_path):
    """Opens a page offline. It must raise no error and ask for no other file."""
    trouble = []

    def opened(content, place="", **options):
        file = tmp_path / "lesson.html"
        file.write_bytes(content)
        page = stack.enter_context(browser.new_context(offline=True, **options)).new_page()
        page.on("pageerror", lambda error: trouble.append(error))
        page.on("request", lambda asked: asked.url.startswith(file.as_uri()) or trouble.append(asked.url))
        page.goto(file.as_uri() + place)
        return page

    with ExitStack() as stack:
        yield opened
    assert trouble == []


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def seen(page):
    """How many rows are on screen, and which values."""
    values = page.locator("td.value:visible").all_text_contents()
    return page.locator("tbody tr:visible").count(), values


def scrolls_sideways(page):
    return page.evaluate("document.documentElement.scrollWidth") > page.viewport_size["width"]


def test_a_row_comes_first_and_its_value_one_press_later(visit, perceptron):
    page = visit(perceptron)
    press(page, "2", "Enter")
    assert seen(page) == (0, [])
    forwards = [(1, []), (1, ["0.75"]), (2, ["0.75"]), (2, ["0.75", "1"])]
    for key, expected in zip(["Space", "Enter", "ArrowRight", "PageDown"], forwards, strict=True):
        press(page, key, "Escape")
        assert seen(page) == expected
    for key, expected in zip(["ArrowLeft", "Backspace", "PageUp"], forwards[2::-1], strict=True):
        press(page, key)
        assert seen(page) == expected
    page.reload()
    assert seen(page) == (1, [])
    press(page, "Shift+ArrowRight")
    assert "0.65" in seen(page)[1]


def test_the_given_values_and_the_weights_stay_on_screen(visit, perceptron):
    page = visit(perceptron, viewport={"width": 800, "height": 400})
    press(page, "4", "Enter", "Shift+ArrowRight")
    assert "0.1" in page.locator("#state p").first.text_content()
    assert "0.9,−0.95,0.2,0.65" in page.locator("#status").text_content()
    assert 0 <= page.locator("#state").bounding_box()["y"] < 100


def test_a_clicker_alone_goes_from_the_start_to_the_end(visit, perceptron):
    page = visit(perceptron)
    assert page.is_disabled("#back")
    press(page, *["PageDown"] * 120)
    assert page.is_disabled("#next")
    assert page.locator("section").last.is_visible()


def test_a_phone_steps_by_taps_and_swipes(visit, perceptron):
    page = visit(perceptron, **PHONE)
    page.select_option("#jump", label="Step 2 · sample 2")
    page.tap("#next")
    page.touchscreen.tap(180, 400)
    assert seen(page) == (1, ["0.75"])
    finger = page.context.new_cdp_session(page)
    for kind, places in (("touchStart", [80]), ("touchMove", [160]), ("touchMove", [240]), ("touchEnd", [])):
        finger.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": 400} for x in places]})
    assert seen(page) == (1, [])


def test_everything_shows_without_scripts_in_print_and_on_request(visit, perceptron):
    still = visit(perceptron, java_script_enabled=False)
    everything = seen(still)
    assert PRINTED["perceptron"] in everything[1]
    assert not still.is_visible("nav")
    page = visit(perceptron)
    press(page, "2", "Enter", "Space")
    page.emulate_media(media="print")
    assert (seen(page), page.is_visible("nav")) == (everything, False)
    page.emulate_media(media="screen")
    page.click("#mode")
    assert seen(page) == everything


@pytest.mark.parametrize("lesson", [oversized, lambda: real("backprop", "zh"), lambda: real("milk")])
def test_nothing_runs_off_a_phone(visit, lesson):
    page = visit(html.write(lesson()), "#all", **PHONE)
    assert not scrolls_sideways(page)
    assert page.evaluate("[...document.querySelectorAll('.worked')].every(t => t.scrollWidth <= 360)")
    assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")


def test_text_stays_text(visit):
    page = visit(html.write(marked_up()))
    assert page.title() == r"</title> \end{document} #x $"
    assert page.locator("section > p").all_text_contents() == MARKUP
    words = page.locator("td:nth-child(2)").all_text_contents()
    assert [word.replace("\xa0", " ") for word in words] == [f"{{{each}}}" for each in MARKUP]


def test_a_worksheet_holds_no_answer_even_in_its_source(visit):
    content = html.write(real("backprop", worksheet=True))
    assert PRINTED["backprop"].encode() not in content
    assert visit(content).locator("td.working").first.bounding_box()["height"] > 30


def test_a_fragment_has_no_script_and_leaves_its_neighbours_alone(visit):
    neighbour = "<!doctype html><meta charset=utf-8><h1>A</h1><p class=wrong>B</p><table><td class=value>C</table>"
    styles = """[...document.querySelectorAll('body, body > :not(div), body > table td')].map(
        e => ['color', 'font', 'margin', 'padding', 'textAlign'].map(name => getComputedStyle(e)[name]))"""
    fragment = html.fragment(real("backprop").handout())
    page = visit((neighbour + fragment).encode())
    assert "<script" not in fragment
    assert page.evaluate(styles) == visit(neighbour.encode()).evaluate(styles)
    assert any(PRINTED["backprop"] in value for value in seen(page)[1])


def test_a_fragment_without_matplotlib_says_what_to_install(monkeypatch):
    monkeypatch.setattr(html, "find_spec", lambda _: None)
    assert "nnstep[figures]" in html.fragment(real("backprop").handout())
