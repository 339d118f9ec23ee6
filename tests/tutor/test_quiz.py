import io
import re

import pytest

from nnstep.catalog import bundled, open_work
from nnstep.core.text import plain
from nnstep.page.lesson import Lesson
from nnstep.terms.spell import shown
from nnstep.tutor.lookup import index_of
from nnstep.tutor.questions import questions_of
from nnstep.tutor.quiz import Quiz
from tests.support import command

FORWARD = ["-0.7", "0.332", "0.1", "0.525", "-0.105", "1/(1+e^0.105)"]


@pytest.fixture
def quiz(monkeypatch):
    def take(scenario, answers, *options):
        monkeypatch.setattr("sys.stdin", io.StringIO("".join(f"{answer}\n" for answer in answers)))
        outcome = command("run", scenario, "--quiz", "--lang", "en", *options)
        assert (outcome.status, outcome.err) == (0, "")
        return " ".join(outcome.out.split())

    return take


def test_the_lectures_figures_fractions_and_arithmetic_are_right(quiz):
    out = quiz("backprop", [*FORWARD, "0.1311", "－0.0087", "-65/10000", "-0.3+0.9*0.1311*0.332", "-0.138"])
    assert "11 of 11" in out and "Nothing to practise" in out


def test_nothing_is_told_before_it_is_asked(quiz):
    out = quiz("backprop", FORWARD[:1])
    assert not any(value in out for value in ("0.332", "0.474", "0.1311"))


def test_hints_come_as_the_formula_and_then_the_working(quiz):
    formula, working = "Hint: net = w·x − T", "Hint: net = 1×1 + (−1)×(−2) + 0×1.5 + 0.5×0 − 0"
    one, two = quiz("perceptron", ["?"]), quiz("perceptron", ["?", "？", "3"])
    assert formula in one and working not in one
    assert working in two and "1 of 1: 1 right with a hint" in two


def test_a_slip_is_named_at_once_and_comes_back_as_advice(quiz):
    before, after = quiz("backprop", [*FORWARD, "0.526"]).split("Score")
    assert "output-slope-left-out" in before and "It should be 0.1311" in before
    assert "6 of 7" in after and "error signals" in after and "slope was left out" in after


@pytest.mark.parametrize(("output", "words"), [("0.332", "Right: O4"), ("0.668", "follows from your earlier")])
def test_after_a_wrong_answer_either_value_may_be_gone_on_from(quiz, output, words):
    out = quiz("backprop", ["0.7", output])
    assert words in out and "1 of 2" in out


def test_what_cannot_be_read_is_asked_again_and_costs_nothing(quiz):
    out = quiz("perceptron", ["three", "1/0", "9^9^9", "__import__('os')", "~", "3", "", "q", "0"])
    assert "1 of 2: 1 right, 1 skipped" in out


def test_only_the_chosen_steps_are_asked(quiz):
    out = quiz("perceptron", ["0", "0", "9"], "--steps", "3")
    assert "W(2) = (0.9, −0.95, 0.2, 0.65)" in out and "Step 2" not in out and "2 of 2" in out


def test_apriori_asks_for_the_sets_of_a_level(quiz):
    out = quiz("milk", ["{bread, jam, milk}, {bread, coffee, jam}", "面包, 果酱, 牛奶"], "--steps=3")
    assert "{bread, coffee, jam} does not belong" in out and "1 of 2" in out and "The join and the prune" in out


def test_ctrl_c_ends_with_the_score():
    shown_sections, answers = [], iter(["3"])

    def ask(prompt):
        if (answer := next(answers, None)) is None:
            raise KeyboardInterrupt
        return answer

    Quiz(Lesson(open_work("perceptron")), shown_sections.append, ask).run()
    assert plain(shown_sections[-1].blocks[0].text).startswith("1 of 1")


def test_options_that_would_be_ignored_are_refused():
    outcome = command("run", "perceptron", "--quiz", "--format", "json")
    assert outcome.status == 2 and "--format" in outcome.err


@pytest.mark.parametrize("name", [name for name in bundled() if name != "fruit"])
def test_the_lessons_own_answers_get_full_marks(quiz, name):
    work = open_work(name)
    key = (questions := questions_of(work)).answers("en", 6)
    asked = questions.in_quiz(work.step(1, whole=questions.asks_whole_steps))
    answers = [
        key.get(q.id) or ", ".join(shown(each, max(work.digits, 6)) for each in index_of(work).resolve(q.id))
        for q in asked[:60]
    ]
    assert answers
    assert f"Score {len(answers)} of {len(answers)}:" in quiz(name, answers, "--steps", "1", "--ask", "all")


@pytest.mark.parametrize("name", ["perceptron", "backprop", "milk", "milk-brands", "ensemble", "li-hang-dual"])
def test_a_whole_quiz_can_be_answered_from_what_skipping_reveals(name):
    work, told, prompts = open_work(name), [], []

    def skip(prompt):
        prompts.append(len(told))
        return ""

    Quiz(Lesson(work), told.append, skip).run()
    lines = (plain(told[place].blocks[0].text) for place in prompts)
    answers = iter([re.split("[=≈:] ", line)[-1] for line in lines])
    second = Quiz(Lesson(work), told.append, lambda prompt: next(answers))
    second.run()
    assert [outcome.result for outcome in second.outcomes] == ["right"] * len(prompts)


def prompts(scenario, *settings):
    asked = []
    Quiz(Lesson(open_work(scenario, settings)), lambda section: None, lambda p: asked.append(plain(p)) or "").run()
    return asked


def test_by_default_it_asks_what_an_exam_would():
    assert prompts("perceptron")[:8] == ["net", "o", "net", "o", *(f"w{n} (new)" for n in (1, 2, 3, 4))]
    baskets = {"algorithm": "apriori", "min_support": "60%", "min_confidence": "80%"}
    baskets["baskets"] = [list(basket) for basket in ("MONKEY", "DONKEY", "MAKE", "MUCKY", "COKIE")]
    assert len(prompts(baskets)) == len("MONKEYDAUCI") + len(["L1", "C2", "L2", "C3", "L3", "rules"])


def test_ask_chooses_the_questions_and_the_values_on_the_way_are_shown(quiz):
    assert prompts("backprop", "ask=[signals, w46]") == ["Err6", "Err4", "Err5", "w46 (new)"]
    out = quiz("backprop", ["0.1311"], "--ask", "signals")
    assert "= 0.474" in out and "1 of 1" in out
    assert "1 of 1" in quiz("milk", ["4"], "--ask", "count(bread, milk),L2")
    assert "Did you mean `signals`" in command("run", "backprop", "--quiz", "--ask", "signls", "--lang", "en").err


def test_it_says_how_many_decimals_and_asks_again_for_more(quiz):
    out = quiz("mazur", ["0.15", "0.1498"], "--ask", "w13")
    assert "Write 4 decimals, or" in out and "Write 4 decimals." in out and "1 of 1" in out


def test_the_baskets_are_in_view_at_each_level(quiz):
    assert "T4 {coffee, milk}" in quiz("milk", [], "--steps", "3").partition("Quiz")[2]


def test_wrong_arithmetic_is_shown_with_its_value(quiz):
    assert "You wrote 0.5*3 = 1.5." in quiz("perceptron", ["0.5*3"])


def test_a_misspelt_item_is_asked_again(quiz):
    out = quiz("milk", ["{bread, jam, mlik}", "{bread, jam, milk}"], "--steps=3")
    assert "Did you mean" in out and "1 of 1" in out


@pytest.mark.parametrize(("before", "short", "full"), [("-0.7", "0.3", "0.332"), ("0.7", "0.7", "0.668")])
def test_an_answer_that_is_right_to_one_decimal_is_asked_again(quiz, before, short, full):
    out = quiz("backprop", [before, short, full])
    assert "Write 3 decimals." in out and "as far as it goes" not in out and "of 2:" in out


def test_a_short_answer_that_is_not_near_is_wrong(quiz):
    assert "1 of 2: 1 right, 1 wrong" in quiz("backprop", ["-0.7", "0.9"])


def test_the_score_agrees_with_what_was_said_of_each_answer(quiz):
    before, after = quiz("backprop", ["0.526", "?", "-0.0350", "-0.0262"], "--ask", "signals").split("Score")
    assert before.count("and counts") == 2
    assert "2 of 3: 2 right from your earlier answer, 1 wrong." in after
