"""The exercise sets the terms: decimals, conventions, parts and points."""

import re

import pytest

import nnstep
from tests.support import command, trace
from tests.tutor.homework import NETWORK, OR, check, network_sheet, or_sheet, slips, verdicts

pytestmark = pytest.mark.quick
FORWARD = ("net", "o")


def only(sheet, *starts):
    return {name: value for name, value in sheet.items() if name.startswith(starts)}


@pytest.mark.parametrize("places", [2, 3, 4])
def test_honest_work_earns_100_at_two_decimals_or_more(places):
    marks = check(network_sheet(places))
    assert (marks.grade, verdicts(marks)) == (100, {"right"})


def test_fewer_decimals_than_were_asked_for_are_coarse_and_no_mistake():
    marks = check(network_sheet(2), places=4)
    assert verdicts(marks) == {"right", "coarse"} and marks.first_wrong is None and marks.grade < 50
    assert "It needs 4 decimals." in marks.answers[2].advice


def test_copied_starting_weights_are_coarse():
    # In Mazur's example w1 goes from 0.15 to 0.149780716.
    marks = check({"w13": "0.15", "w23": "0.20", "Δw13": "0"}, "mazur")
    assert (marks.grade, marks.score, verdicts(marks)) == (0, 0, {"coarse"})
    assert "need 4 decimals" in " ".join(str(marks).split())
    assert verdicts(check({"w13": "0.1498"}, "mazur")) == {"right"}


def test_parts_count_equally_or_by_their_points():
    sheet = network_sheet()
    assert check(only(sheet, *FORWARD)).grade == 33.3
    assert check(only(sheet, *FORWARD), points={"forward": 4, "signals": 3, "weights": 3}).grade == 40
    assert check(only(sheet, "delta"), ask=["signals"]).grade == 100
    assert check(only(sheet, "delta", "w35"), ask=["signals", "w35", "w13"]).grade == 75


def test_what_is_not_asked_for_is_marked_and_not_graded():
    marks = check(network_sheet() | {"w13": "7"}, ask="signals")
    assert (marks.grade, marks.first_wrong) == (100, "w13")


def test_a_carried_answer_earns_its_share_and_a_repeated_mistake_costs_once():
    # The first of 4 signals earns nothing. The other 3, and the 12 weights, earn the carried share.
    sheet = network_sheet(slope=False)
    assert check(sheet).grade == round((1 + 3 / 4 / 2 + 1 / 2) * 100 / 3, 1)
    assert check(sheet, carried="100%").grade == round((1 + 3 / 4 + 1) * 100 / 3, 1)
    assert check(sheet, carried=0).grade == 33.3
    assert check(network_sheet(way=-1)).grade == round((2 + 11 / 12 / 2) * 100 / 3, 1)


def test_working_may_be_left_out_but_costs_if_it_is_wrong():
    assert check(network_sheet() | {"E": "0.2352"}).grade == 100
    assert check(network_sheet() | {"E": "0.9"}).grade == round((8 / 9 + 2) * 100 / 3, 1)


def test_a_student_cannot_choose_their_own_total():
    one = check({"net3": "0.17"})
    padded = check({"net3": "0.17", "net_3": "0.17", "eta": "0.5", "w14@0": "0.6"})
    assert one.grade == padded.grade == round(100 / 3 / 8, 1)
    assert check({"net3": "0.17", "net_3": "0.17"}).score == 1


def test_of_two_answers_for_one_value_the_later_stands():
    marks = check("net3 = 0.17\nnet_3 = 0.71\n")
    assert (marks.grade, verdicts(marks)) == (0, {"wrong"}) and "answered again" in marks.notes[0]


def test_apriori_has_four_parts():
    result = trace("apriori")["result"]
    counts = {"count(A)": 2, "count(B)": 3, "count(C)": 3, "count(D)": 1, "count(E)": 3}
    lists = {"L1": "A B C E", "C2": "AB AC AE BC BE CE", "L2": "AC BC BE CE", "C3": "BCE", "L3": "BCE"}
    lists["rules"] = [{side: rule[side] for side in ("if", "then")} for rule in result["rules"]]
    assert [check(sheet, "apriori").grade for sheet in (counts, lists, counts | lists)] == [25, 75, 100]


@pytest.mark.parametrize("fill", [0, 1])
def test_a_perceptron_sheet_of_guesses_earns_little(fill):
    sheet = {name: [0, 0, 0] if name[0] == "w" else fill if name[0] == "o" else 0 for name in or_sheet()}
    assert check(sheet, OR).grade <= 25


def test_another_convention_is_right_unless_the_exercise_fixed_it():
    sheet = network_sheet(delta=-1, way=-1)
    marks = check(sheet)
    assert (marks.grade, verdicts(marks)) == (100, {"right"}) and "`delta: gradient`" in marks.notes[0]
    fixed = check(sheet, delta="error")
    assert "delta-sign" in fixed.answers[8].mistakes and "`delta: gradient`" in fixed.notes[0]


def test_two_conventions_at_once_and_one_mistake_beside_them():
    sheet = network_sheet(delta=-2, way=-1)
    assert "`delta: gradient`, `loss: squared`" in check(sheet).notes[0]
    marks = check(sheet | {"w13": "0.9"})
    assert [answer.id for answer in marks.answers if answer.verdict != "right"] == ["w13"]


def test_a_wrong_sign_is_no_convention():
    marks = check(network_sheet(delta=-1))
    assert slips(marks) == {"error-reversed"} and not marks.notes


def test_a_bias_that_is_not_learned_may_be_written_unchanged():
    sheet = network_sheet() | {"b3": "0.2", "b4": "-0.3", "b5": "0.1", "b6": "-0.2", "Δb6": "0"}
    marks = check(sheet)
    assert (marks.grade, verdicts(marks)) == (100, {"right"}) and "`fixed: [bias]`" in marks.notes[0]


def test_a_closing_clean_epoch_is_marked_like_any_other():
    sheet = or_sheet(clean_epoch=True)
    marks = check(sheet, OR)
    assert (marks.grade, len(marks.answers), verdicts(marks)) == (100, 48, {"right"})
    assert check(sheet | {"net@14": 5}, OR).first_wrong == "net@14"
    assert check(or_sheet(), OR).grade == 100
    assert len(nnstep.run(OR, stop="clean-epoch").steps) == 16 == len(nnstep.run(OR).steps) + 4


def test_the_output_at_zero_is_a_convention_only_where_it_is_open():
    assert check(or_sheet(at_zero=1), OR, at_zero=None).grade == 100
    marks = check(or_sheet(at_zero=0), OR)
    assert slips(marks) == {"at-zero"} and 50 < marks.grade < 100


def test_a_subject_on_a_board_gets_the_search_too():
    steps = trace("hopfield", "diagonal=keep")["steps"]
    sheet = {value["id"]: value["shown"] for step in steps for value in step["values"] if value["role"] == "net"}
    marks = check(sheet, "hopfield")
    assert verdicts(marks) == {"right"} and "`diagonal: keep`" in marks.notes[0]


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"points": {"forwrd": 1}}, "Did you mean `forward`"),
        ({"points": {"forward": 0}}, "not all 0"),
        ({"ask": ["signls"]}, "Did you mean `signals`"),
        ({"ask": ["zz9"]}, "The parts are forward, signals, weights"),
    ],
)
def test_bad_terms_are_refused(keys, message):
    with pytest.raises(nnstep.Problem, match=message):
        check({"net3": "0.17"}, **keys)


def test_every_sheet_says_its_decimals_and_what_is_asked(tmp_path):
    worksheet = " ".join(str(nnstep.run(NETWORK, worksheet=True, places=2, ask=["signals"])).split())
    assert re.search(r"Find the error signal[^(.]*\. Write 2 decimals", worksheet)
    command("check", "mazur", "--blank", blank := tmp_path / "a.yaml", "--ask", "signals,w13", "--lang", "en")
    lines = blank.read_text("utf-8").splitlines()
    assert any("Write 4 decimals" in line for line in lines)
    assert [line for line in lines if line and line[0] != "#"] == ["δ5@1: ", "δ6@1: ", "δ3@1: ", "δ4@1: ", "w13@1: "]


def test_another_convention_is_found_behind_an_earlier_mistake():
    sheet = network_sheet(delta=-1, way=-1, x=[0.8, -0.5]) | {"w13": "0.9"}
    marks, told = check(sheet), check(sheet, delta="gradient")
    assert marks.grade == told.grade and "delta-sign" not in slips(marks) and "`delta: gradient`" in marks.notes[0]


BATCH = {
    "batch": 2,
    "layers": [{"weights": [[0.6, 0.8], [0.6, -0.4]], "bias": [-0.6, -0.9]}, {"weights": [[0.4, -0.3]], "bias": 0.4}],
    "samples": [{"x": [-0.3, -0.6], "d": 1}, {"x": [0.4, 0.9], "d": 0}],
}


@pytest.mark.parametrize(("change", "verdict"), [("-0.004", "right"), ("-0.005", "right"), ("-0.007", "wrong")])
@pytest.mark.parametrize("sign", [1, -1])
def test_each_term_of_a_batch_may_be_rounded_with_the_learning_rate_in_it(sign, change, verdict):
    # 0.5×0.097×0.302 ≈ 0.015 and 0.5×(−0.147)×0.265 ≈ −0.019, where the key has −0.0049 for their sum.
    sheet = {"o4@1": "0.302", "δ5@1": str(sign * 0.097), "o4@2": "0.265", "δ5@2": str(sign * -0.147)}
    for last in ({"Δw45@2": change}, {"w45@2": f"{-0.3 + float(change):.3f}"}):
        assert [answer.verdict for answer in check(sheet | last, **BATCH).answers] == [*["right"] * 4, verdict]


@pytest.mark.parametrize("mean", ["0.004", "0.005"])
def test_each_term_of_a_mean_may_be_rounded_before_or_after_dividing(mean):
    # Four terms of 0.5×0.035×0.26 = 0.00455, each of them 0.005, or 0.001 once it is divided by 4.
    samples = [{"x": [0.26], "d": 0.035}] * 4
    scenario = {"algorithm": "lms", "learning_rate": 0.5, "weights": [0], "samples": samples}
    marks = nnstep.check(scenario | {"batch": 4, "batch_mean": True}, {"w1@4": mean})
    assert verdicts(marks) == {"right"}


def test_a_lucky_guess_carries_no_unchanged_weights():
    """Guessing o = d at each step would make the starting weights follow."""
    samples = [{"x": [-1, 0], "d": 1}, {"x": [2, 1], "d": 0}, {"x": [-1, 1.5], "d": 1}]
    keys = {"learning_rate": 0.5, "weights": [-0.3, 0.2], "threshold": 0.3, "samples": samples}
    steps = (f"Step {n}\nnet = 0, o = {each['d']}, w = (-0.3, 0.2), θ = 0.3" for n, each in enumerate(samples, 1))
    marks = nnstep.check({"algorithm": "perceptron", **keys}, "\n".join(steps))
    assert "carried" in {answer.verdict for answer in marks.answers} and marks.grade == 0
