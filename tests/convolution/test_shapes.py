"""`shapes`: against published counts and an independent method, and as a student answers it."""

from random import Random

import pytest

from nnstep.catalog import open_work
from nnstep.core.problem import Problem
from nnstep.core.text import plain
from nnstep.homework.variants import variants
from nnstep.page.live import lives
from nnstep.tutor.assignment import Assignment
from nnstep.tutor.checking import check_sheet
from nnstep.tutor.marker import marker_of
from nnstep.tutor.questions import questions_of
from nnstep.tutor.slots import boxes_of
from nnstep.tutor.students import text_sheet
from tests.convolution import peer
from tests.formulas import check_formula, check_working
from tests.support import ROOT, command

pytestmark = pytest.mark.quick


def network(shape, *layers, **keys):
    return open_work({"algorithm": "shapes", "input": shape, "layers": list(layers), **keys})


def marked(work, text):
    return check_sheet(work, text_sheet(text, ROOT / "notes.txt", "notes"), {}).results[0].marked


@pytest.mark.parametrize(
    ("name", "settings", "parameters"),
    [
        ("lenet", [], 61_706),
        ("alexnet", [], 62_378_344),
        ("alexnet", [f"layers.{n}.groups=2" for n in (3, 6, 7)], 60_965_224),
        ("vgg-16", [], 138_357_544),
    ],
)
def test_well_known_networks_have_their_published_counts(name, settings, parameters):
    assert open_work(name, settings).result()["parameters"] == parameters


def test_large_counts_are_printed_in_full():
    out = command("run", "vgg-16", "--lang", "en").out
    assert "15,470,264,320" in out and " 15470264320" in out and "Step 21" in out


def test_random_networks_agree_with_an_independent_count():
    fitted = 0
    for seed in range(250):
        scenario = peer.random_network(Random(seed))
        try:
            expected = peer.counted(scenario)
        except peer.DoesNotFit:
            with pytest.raises(Problem, match=r"Layer \d"):
                open_work(scenario)
            continue
        work, fitted = open_work(scenario), fitted + 1
        assert work.result()["layers"] == expected, scenario
        assert work.result()["multiplications"] == sum(layer["multiplications"] for layer in expected)
        for value in work.board.values if seed < 60 else ():
            check_formula(value, 4)
            check_working(value, 4)
        assert open_work(work.with_givens({})).result() == work.result()
    assert fitted > 150


def test_the_conventions_can_be_set_for_the_whole_network():
    layers = [{"conv": 2, "size": 2}, {"pool": "max", "size": 2}]
    assert network("6×6×1", *layers).result()["layers"][1]["shape"] == [2, 2, 2]
    assert network("6x6x1", *layers, round_up=True).result()["layers"][1]["shape"] == [3, 3, 2]
    assert network([6, 6, 1], *layers, bias=False).result()["parameters"] == 8
    assert network([5, 10], {"gru": 20}, biases=2).result()["parameters"] == 1920  # As torch.nn.GRU(10, 20).


def test_stacked_cells_pass_on_every_step():
    layers = network([7], {"embedding": 5, "vocabulary": 100}, {"lstm": 4}, "dropout", {"lstm": 3}).result()["layers"]
    assert [layer["shape"] for layer in layers] == [[7, 5], [7, 4], [7, 4], [3]]
    assert network([5, 10], {"lstm": 4}, {"dense": 2}, {"lstm": 3}).result()["layers"][0]["shape"] == [4]


def test_one_hot_tokens_give_the_vocabulary():
    assert network([7, 100], {"embedding": 5}).result()["layers"][0] == {
        "shape": [7, 5],
        "parameters": 500,
        "multiplications": 0,
    }


def test_other_names_can_be_varied():
    work = network([8, 8, 1], {"Conv2D": 4, "kernel_size": "3×2", "步长": 2}, "relu", "flatten", {"fc": 2})
    assert open_work(work.with_givens({})).result()["parameters"] == 4 * 7 + (3 * 4 * 4 + 1) * 2


@pytest.mark.parametrize(
    ("shape", "layers", "words"),
    [
        ([4, 4, 1], [{"pool": "max"}, {"conv": 2, "size": 3, "name": "C3"}], "Layer 2 (C3, convolution) does not fit"),
        ([28, 28], [{"conv": 2, "size": 3}], "[28, 28, 1]"),
        ([4, 4, 1], [{"lstm": 2}], "reads a sequence"),
        ([4, 4, 3], [{"conv": 4, "size": 1, "groups": 2}], "do not both split"),
        ([9, 4], [{"embedding": 4, "vocabulary": 4}], "a row of tokens"),
        ([4, 4, 1], [{"conv": 2}], "size of its filters"),
        ([4, 4, 1], [{"dense": 2, "stride": 2}], "cannot have `stride`"),
        ([4, 4, 1], [{"conv": 2, "size": 1, "pool": "max"}], "cannot have `pool`"),
        ([4, 4, 1], [{"size": 2}], "what kind"),
        ([4, 4, 1], [], "list of layers"),
        ([1, 4, 4, 1], [{"dense": 1}], "at most 3"),
        ([9], [{"embedding": 4}], "vocabulary"),
        ([10**7] * 3, [{"dense": 10**7}], "The counts pass"),
    ],
)
def test_what_cannot_be_counted_is_refused(shape, layers, words):
    with pytest.raises(Problem) as refusal:
        network(shape, *layers)
    assert words in str(refusal.value)
    assert refusal.value.describe("zh") != str(refusal.value)


@pytest.mark.parametrize(
    "typed", ["28×28×6", "28x28x6", "28 X 28 X 6", "28*28*6", "(28, 28, 6)", "２８×２８×６", [28, 28, 6], "6x28x28"]
)
def test_a_shape_is_one_answer(typed):
    (mark,) = marker_of(open_work("lenet")).mark({"shape@1": typed})
    assert (mark.verdict, plain(mark.key)) == ("right", "28×28×6")


@pytest.mark.parametrize(
    ("typed", "verdict"),
    [("138,357,544", "right"), ("138 357 544", "right"), ("14,714,688 + 123,642,856", "right"), ("138357545", "wrong")],
)
def test_a_count_is_exact_and_may_have_its_thousands_marked(typed, verdict):
    assert marker_of(open_work("vgg-16")).mark({"params@final": typed})[0].verdict == verdict


def test_notes_may_be_headed_by_layer_and_a_wrong_size_is_carried():
    sheet = marked(
        open_work("lenet"), "Layer 1\noutput = 27x27x6\nparameters = 156\n第 2 层\n尺寸：13×13×6\ntotal params = 61,706"
    )
    assert [mark.verdict for mark in sheet.marks] == ["wrong", "right", "carried", "right"]


def test_an_unanswered_shape_is_named_once(tmp_path):
    (sheet := tmp_path / "mine.txt").write_text("params@1: 156")
    assert "shape@1, shape@2, shape@3" in command("check", "lenet", sheet, "--lang", "en").out


def test_sheet_boxes_and_quiz_ask_for_a_shape_once():
    work = open_work("lenet")
    assert [box.id for box in boxes_of(Assignment(work), "en")[0].boxes] == ["shape@1", "params@1", "mults@1"]
    assert [question.id for question in questions_of(work).in_quiz(work.step(1))] == ["shape@1", "params@1", "mults@1"]
    assert Assignment(work).instructions() == []


CONV = [12, 12, 3], {"conv": 4, "size": 3, "stride": 2, "padding": 3, "dilation": 2}
LSTM = [5, 3], {"lstm": 2}
SLIPS = {
    "no-plus-one": (CONV, "shape", "6×6×4"),
    "padding-left-out": (CONV, "shape", "4×4×4"),
    "padded-once": (([12, 12, 3], {"conv": 4, "size": 3, "padding": 2}), "shape", "12×12×4"),
    "stride-left-out": (CONV, "shape", "14×14×4"),
    "dilation-left-out": (CONV, "shape", "8×8×4"),
    "rounded-the-other-way": (CONV, "shape", "8×8×4"),
    "biases-left-out": (CONV, "params", "108"),
    "one-bias-a-layer": (CONV, "params", "109"),
    "channels-left-out": (CONV, "params", "40"),
    "one-place": (CONV, "mults", "108"),
    "state-left-out": (LSTM, "params", "32"),
    "one-bias-a-gate": (([5, 3], {"lstm": 2, "biases": 2}), "params", "48"),
    "statistics-counted": (([4, 4, 3], "batch_norm"), "params", "12"),
    "one-gate": (LSTM, "params", "12"),
}


@pytest.mark.parametrize("slip", open_work("shapes").slips)
def test_each_slip_is_named_and_can_be_made(slip):
    scenario, name, answer = SLIPS[slip]
    assert slip in [mistake.name for mistake in marker_of(network(*scenario)).mark({f"{name}@1": answer})[0].mistakes]
    assert questions_of(network(*scenario, slip=slip)).answers("en")[f"{name}@1"] == answer


def test_an_open_convention_is_accepted_and_a_written_one_is_not():
    assert not marked(network(*LSTM), "params@1: 56").wrong
    assert marked(network(*LSTM, biases=1), "params@1: 56").wrong


@pytest.mark.parametrize("name", ["lenet", "alexnet", "lstm-gates"])
def test_variants_keep_the_windows_and_a_square_image(name):
    original, made = open_work(name), variants(open_work(name), 8, 1)
    assert made.notes == []
    for work in map(open_work, made.scenarios):
        assert len(set(work.keys.input[:2])) == 1
        for own, theirs in zip(work.keys.layers, original.keys.layers, strict=True):
            assert (own.size, own.moves, own.padding) == (theirs.size, theirs.moves, theirs.padding)


def test_the_table_beside_a_step_holds_each_answer_back():
    (live,) = lives(open_work("lenet").step(1))
    rows = [[plain(cell) for cell in live.at(moment).figure.rows[-1]] for moment in (1, 2, live.last)]
    assert rows == [["", "", ""], ["28×?×?", "", ""], ["28×28×6", "156", "117,600"]]
