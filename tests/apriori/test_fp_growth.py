"""FP-growth against brute force, against Apriori, and against the figures that its books print."""

import re
from collections import Counter
from fractions import Fraction
from io import BytesIO
from random import Random

import pptx
import pytest

import nnstep
from nnstep.catalog import open_work
from nnstep.core.text import plain
from nnstep.page.lesson import Lesson
from nnstep.page.live import lives, parts
from nnstep.tutor.why import explain
from nnstep.writers.formats import render
from tests.apriori.brute import Brute, itemsets, named, rules, words
from tests.presenter.seat import ENTER, Seat
from tests.support import command, trace


def drawn(seed):
    """Random baskets, each with its times, and a minimum count."""
    dice = Random(seed)
    items = "abcdefg"[: dice.randint(2, 7)]
    rows = [dice.sample(items, dice.randint(1, len(items))) for _ in range(dice.choice([1, 4, 7, 10, 40]))]
    times = [dice.choice([1, 1, 2, 5]) if seed % 3 == 0 else 1 for _ in rows]
    baskets = [{"items": row, "times": n} for row, n in zip(rows, times, strict=True)]
    scenario = {"algorithm": "fp-growth", "baskets": baskets, "min_count": dice.randint(1, 1 + sum(times) // 2)}
    scenario["conditional_order"] = dice.choice(["same", "count"])
    return scenario, [row for row, n in zip(rows, times, strict=True) for _ in range(n)]


def prefixes(baskets, least):
    """The tree by its definition: each node counts the sorted baskets that begin with its path."""
    counts = Counter(item for basket in baskets for item in basket)
    paths = [sorted((i for i in basket if counts[i] >= least), key=lambda i: (-counts[i], i)) for basket in baskets]
    return Counter(tuple(path[:n]) for path in paths for n in range(1, len(path) + 1))


def tree(nodes):
    return {tuple(node["path"]): node["count"] for node in nodes}


@pytest.mark.parametrize("seed", range(75))
def test_both_miners_agree_with_brute_force(seed):
    scenario, baskets = drawn(seed)
    scenario |= {"min_confidence": "60%", **({"max_size": 1 + seed % 3} if seed % 5 == 0 else {})}
    brute = Brute(baskets, [scenario["min_count"]])
    brute.frequent = {s: n for s, n in brute.frequent.items() if len(s) <= scenario.get("max_size", 9)}
    grown = open_work(scenario)
    by_levels = open_work(scenario, ["conditional_order=", "algorithm=apriori"])
    assert grown.run.is_grown
    assert itemsets(grown) == itemsets(by_levels) == brute.frequent
    assert rules(grown).keys() == brute.rules(Fraction(3, 5)).keys()
    assert grown.result()["rules"] == by_levels.result()["rules"]
    assert tree(grown.result()["tree"]) == prefixes(baskets, scenario["min_count"])
    for step in range(1, grown.reach(99) + 1):
        for value in (value for value in grown.values(step) if value.role == "count"):
            assert (value.value, value.step) == (brute.count(set(value.name[6:-1].split(","))), step)
    assert render(Lesson(grown, "zh", detail="table" if seed % 2 else "full"), "text")


@pytest.mark.parametrize(
    "name", ["milk", "all-electronics", "milk-brands", "clothes", "reduced-support", "people", "apriori"]
)
def test_any_of_aprioris_scenarios_gives_the_same_result(name):
    theirs, ours = open_work(name).result(), open_work(name, ["algorithm=fp-growth"]).result()
    assert {key: ours[key] for key in theirs} == theirs
    assert command("run", name, "--set", "algorithm=fp-growth").status == 0


@pytest.mark.parametrize("keys", [["consequent=[B]"], ["antecedent=[A, D]"], ["min_improvement=0.05"], ["levels="]])
def test_rules_are_chosen_as_aprioris_are(keys):
    ours, theirs = (open_work("fp-growth", [f"algorithm={name}", *keys]) for name in ("fp-growth", "apriori"))
    assert ours.result()["rules"] == theirs.result()["rules"] != []


def test_an_ancestor_is_counted_from_the_base_and_dropped():
    text = words(open_work("clothes", ["algorithm=fp-growth"]).step(4).blocks)
    assert re.search(r"\| 2 \| 2 \| Footwear is an ancestor of Shoes: drop", text)


def steps_by_item(name, *settings):
    steps = trace(name, *settings)["steps"]
    return {step["conditionals"][0]["suffix"][0]: step["conditionals"] for step in steps if step["kind"] == "item"}


def short(entries):
    return {"".join(entry.get("path") or entry["items"]): entry["count"] for entry in entries}


def test_the_papers_table():
    found = {item: (short(c[0]["base"]), short(c[0]["tree"])) for item, c in steps_by_item("han-pei-yin").items()}
    assert found == {
        "p": ({"fcam": 2, "cb": 1}, {"c": 3}),
        "m": ({"fca": 2, "fcab": 1}, {"f": 3, "fc": 3, "fca": 3}),
        "b": ({"fca": 1, "f": 1, "c": 1}, {}),
        "a": ({"fc": 3}, {"f": 3, "fc": 3}),
        "c": ({"f": 3}, {"f": 3}),
    }


def test_the_textbooks_table():
    text = command("run", "all-electronics-tree", "--detail", "table", "--lang", "en").out
    assert "I2:7, I1:6, I3:6, I4:2, I5:2" in text
    own, deeper = steps_by_item("all-electronics-tree")["I3"]
    assert short(own["base"]) == {"I2I1": 2, "I2": 2, "I1": 2}
    assert short(own["tree"]) == {"I2": 4, "I2I1": 2, "I1": 2}
    assert short(own["patterns"] + deeper["patterns"]) == {"I2I3": 4, "I1I3": 4, "I2I1I3": 2}


UNEVEN = {"algorithm": "fp-growth", "min_count": 2, "baskets": ["a"] * 4 + ["a, b, c"] * 2 + ["b, c", "b"]}


def test_a_conditional_tree_is_sorted_again_only_if_asked():
    assert short(steps_by_item(UNEVEN)["c"][0]["tree"]) == {"a": 2, "ab": 2, "b": 1}
    assert short(steps_by_item(UNEVEN, "conditional_order=count")["c"][0]["tree"]) == {"b": 3, "ba": 2}


@pytest.mark.parametrize(("order", "wanted"), [("name", "cfabmp"), ("appearance", "fcampb"), ("[p, f]", "fcpabm")])
def test_ties_go_by_the_item_order(order, wanted):
    assert "".join(open_work("han-pei-yin", [f"item_order={order}"]).result()["order"]) == wanted


def test_the_tree_grows_a_basket_at_a_time():
    graph, header = lives(open_work("han-pei-yin").step(3))

    def seen(live, row):
        view = live.at(live.moment(1, row))
        shown = [part for place, part in parts(view.figure).items() if place not in view.absent]
        return sorted(text for part in shown if not hasattr(part, "start") and ":" in (text := label(part)))

    def label(part):
        return plain(getattr(part, "label", part))

    assert seen(graph, 0) == seen(header, 0) == ["a:1", "c:1", "f:1", "m:1", "p:1"]
    assert seen(graph, 1) == seen(header, 1) == ["a:2", "b:1", "c:2", "f:2", "m:1", "m:1", "p:1"]
    assert graph.at(graph.last).figure == graph.scene.figure and not graph.at(graph.last).absent


def test_slides_give_each_basket_its_own_picture_of_the_tree_and_of_the_header_table():
    slides = pptx.Presentation(BytesIO(render(Lesson(open_work("han-pei-yin"), steps="3"), "pptx"))).slides
    built = [slide for slide in slides if slide.shapes.title.text.startswith("Build")]
    assert [slide.shapes.title.text.partition(": ")[2] for slide in built] == ["", *(f"T{n}00" for n in range(1, 6))]
    pictures = [[shape for shape in slide.shapes if hasattr(shape, "image")] for slide in built]
    assert len({picture.image.sha1 for pair in pictures for picture in pair}) == 12
    assert len({(picture.left, picture.top, picture.width) for pair in pictures for picture in pair}) == 2


@pytest.mark.parametrize("size", [(80, 24), (100, 30), (130, 40)])
def test_the_presenter_has_the_tree_beside_its_header_table(size):
    user = Seat(Lesson(open_work("all-electronics-tree")), size)
    screen = user.press("3", ENTER, *" " * 5)
    assert "null" in screen and "Header table" in screen and "[I2:3]" in screen
    assert not re.search("─[╮╯] I", screen)  # A wire that turns away from its node.


def test_a_tree_of_over_a_thousand_nodes_goes_to_the_fast_miner_and_says_so():
    def singles(number):
        return {"algorithm": "fp-growth", "min_count": 1, "baskets": [[f"i{n}"] for n in range(number)]}

    assert len(open_work(singles(1000)).result()["tree"]) == 1000
    work = open_work(singles(1001))
    assert "tree" not in work.result() and len(work.result()["itemsets"]) == 1001
    for detail in ("full", "table", "result"):
        assert "fast miner" in " ".join(render(Lesson(work, detail=detail), "text").decode().split())


def test_a_small_tree_with_many_patterns_is_still_given():
    work = open_work({"algorithm": "fp-growth", "min_count": 1, "baskets": [list("abcdefghijkl")]})
    assert (len(work.result()["tree"]), len(work.result()["itemsets"])) == (12, 4095)
    assert "over 1,000 patterns" in words(work.step(4).blocks)


def test_many_baskets_may_have_a_small_tree():
    work = open_work({"algorithm": "fp-growth", "min_count": 2, "baskets": [["a", "b"], ["b"], ["b", "c"]] * 3000})
    assert tree(work.result()["tree"]) == {("b",): 9000, ("b", "a"): 3000, ("b", "c"): 3000}
    assert named(itemsets(work)) == {"a": 3000, "b": 9000, "c": 3000, "ab": 3000, "bc": 3000}


@pytest.mark.parametrize(
    ("subject", "told"),
    [
        ("{I1, I2, I3}", "conditional base of I1, I3: {I2}: 2"),
        ("{I3, I4}", "no basket holds it"),
        ("{I1, I2, I4}", "its subset {I1, I4} is not"),
        ("base(I5)", "I2:7 → I1:4 → I5:1"),
        ("tree(I1, I3)", "I2:4 → I1:2"),
        ("base(I2)", "nothing is above I2"),
        ("sorted(T800)", "I2, I1, I3, I5"),
        ("order", "I2:7, I1:6"),
    ],
)
def test_why(subject, told):
    assert told in words(explain(open_work("all-electronics-tree"), subject).blocks).replace("\xa0", " ")


def test_why_on_a_level_gives_the_itemsets_of_that_size():
    listed = re.findall(r"\{[A-E, ]+\}", str(nnstep.why("fp-growth", "L2")))
    assert listed == ["{A, B}", "{A, C}", "{A, D}", "{B, C}", "{B, D}"]
