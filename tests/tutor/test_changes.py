"""Diagnosis from the formula itself."""

import pytest

from tests.support import trace
from tests.tutor.homework import W2, check, network_sheet, slips

pytestmark = pytest.mark.quick


@pytest.mark.parametrize(
    ("habit", "name", "words"),
    [
        ({"w2": [[0.8, 0.5], W2[1]]}, "miscopied", "w45 was copied as 0.5; it is −0.5."),
        ({"w2": [W2[0], [-0.4, 0.6]]}, "miscopied", "w46 was copied as 0.6; it is 0.9."),
        ({"x": [0.5, 0.8]}, "miscopied", "The given x1 and x2 were swapped."),
        ({"rate": 0.25}, "miscopied", "η was copied as 0.25; it is 0.5."),
        ({"inputs": False}, "operand-left-out", "In Δw13, x1 was left out."),
    ],
)
def test_one_cause_explains_every_wrong_answer(habit, name, words):
    marks = check(network_sheet(**habit), loss="half-squared")
    assert slips(marks) == {name}
    assert words in next(answer for answer in marks.answers if answer.id == marks.first_wrong).advice


@pytest.mark.parametrize(
    ("name", "value", "words"),
    [
        ("net3", 0.4 * 0.8 + 0.7 * 0.5 + 0.2, "In net3, w23 has the wrong sign."),
        ("net3", 0.4 * 0.8 + 0.2, "In net3, w23·x2 was left out."),
        ("net5", -0.5 * 0.5424 + 0.8 * 0.5818 + 0.1, "were swapped"),
        ("w35", 0.8 + 0.5 * 0.1083 * 0.5818, "was used for"),
    ],
)
def test_a_change_to_one_line(name, value, words):
    marks = check(network_sheet() | {name: f"{value:.4f}"})
    assert any(words in advice for answer in marks.answers for advice in answer.advice)


def test_a_slip_that_other_answers_contradict_is_not_named():
    # x2 and η are both 0.5, so leaving out either gives this. The other weights have their η.
    marks = check(network_sheet() | {"w23": network_sheet(inputs=False)["w23"]})
    assert slips(marks) == {"operand-left-out"}
    assert slips(check({"L1": "A, B, C, E", "L2": "BE"}, "apriori")) == {None}  # A is on the threshold, and was kept.


def test_a_slip_that_the_scenario_rules_out_is_not_named():
    baskets = {"algorithm": "apriori", "min_support": 2, "baskets": [list("COOK"), list("OK"), list("CK")]}
    assert slips(check({"count(O)": 3}, baskets)) == {"repeat-counted"}


def test_a_miscopied_basket_is_one_mistake():
    # Without B in the last basket, BE.
    counts = {"count(B)": 2, "count(E)": 3, "count(B,C)": 2, "count(B,E)": 2}
    assert "B was overlooked in" in check(counts, "apriori").answers[0].advice[0]


def test_a_subject_with_no_table_gets_them_too():
    net = next(value for value in trace("hopfield")["steps"][1]["values"] if value["role"] == "net" and value["value"])
    assert slips(check({net["id"]: net["value"] / 2}, "hopfield", divide="none", diagonal="zero")) == {
        "operand-left-out"
    }


def test_a_wrong_new_weight_shows_its_product():
    page = " ".join(str(check({"w35": "0.9173"})).split())
    assert "Δw35 η·δ5·o3 0.5×0.1083×0.5424" in page


def test_the_first_wrong_value_is_the_lessons():
    assert check({"w13": "0.123", "net4": "0.987", "o3": "0.135", "w35": "0.321"}).first_wrong == "o3"
    assert check({"w13": "0.123", "b5": "0.987"}).first_wrong == "b5"
    assert check({"count(E)": 1, "count(A)": 4}, "apriori").first_wrong == "count(A)"
