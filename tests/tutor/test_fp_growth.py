"""Marks for FP-growth, on the paper's example: f:4, c:4, a:3, b:3, m:3, p:3."""

import json

import pytest
import yaml

from nnstep.catalog import open_work
from nnstep.core.problem import Problem
from nnstep.homework.variants import variants
from nnstep.page.answers import answer_tables
from nnstep.page.lesson import Lesson
from nnstep.tutor.assignment import Assignment
from nnstep.tutor.blank import blank_sheet
from nnstep.tutor.checking import check_sheet
from nnstep.tutor.marker import marker_of
from nnstep.tutor.slots import boxes_of
from nnstep.tutor.students import text_sheet
from nnstep.writers.formats import render
from tests.apriori.test_fp_growth import UNEVEN, drawn, tree
from tests.support import ROOT, command

TREE = "f:4 c:3 a:3 m:2 p:2; f c a b:1 m:1; f b:1; c:1 b:1 p:1"
BY_NAME = "c:4 f:3 a:3 m:2 p:2; c f a b:1 m:1; c b:1 p:1; f:1 b:1"


def marked(text, scenario="han-pei-yin", *settings):
    return check_sheet(open_work(scenario, settings), text_sheet(text, ROOT / "a.txt", "a"), {}).results[0].marked


def verdicts(*arguments):
    sheet = marked(*arguments)
    assert not (sheet.faults or sheet.passed_over)
    return [" ".join([mark.verdict, *(mistake.name for mistake in mark.mistakes)]) for mark in sheet.marks]


@pytest.mark.parametrize(
    "text",
    [
        "order: f, c, a, b, m, p",
        "F-list = f-c-a-b-m-p",
        "L = {{f: 4}, {c: 4}, {a: 3}, {b: 3}, {m: 3}, {p: 3}}",
        "项头表：f：4、c：4、a：3、b：3、m：3、p：3",
        "order: [f, c, a, b, m, p]",
        "header table:\n  f: 4\n  c: 4\n  a: 3\n  b: 3\n  m: 3\n  p: 3",
        "sorted(T200): F C A B M",
        "sorted T300: {f, b}",
        f"tree: {TREE}",
        "FP-tree: ⟨f:4, c:3, a:3, m:2, p:2⟩, ⟨f:4, c:3, a:3, b:1, m:1⟩, <f:4, b:1> <c:1, b:1, p:1>",
        "tree: f:4(c:3(a:3(m:2(p:2), b:1(m:1))), b:1), c:1(b:1(p:1))",
        "tree: f4-c3-a3-m2-p2, f4-c3-a3-b1-m1, f4-b1, c1-b1-p1",
        "tree: f:4; fc:3; fca:3; fcam:2; fcamp:2; fcab:1; fcabm:1; fb:1; c:1; cb:1; cbp:1",
        "tree:\n  null -> f(4) -> c(3) -> a(3) -> m(2) -> p(2)\n  f c a b(1) m(1)\n  f:4 → b:1\n  c:1 → b:1 → p:1",
        "tree:\n- f:4, c:3, a:3, m:2, p:2\n- f:4, c:3, a:3, b:1, m:1\n- f:4, b:1\n- c:1, b:1, p:1",
        "tree:\n  f:4\n    c:3\n      a:3\n        m:2 p:2\n        b:1\n          m:1\n    b:1\n  c:1 b:1 p:1",
        "FP树：\nroot\n├─ f:4\n│  ├─ c:3 ─ a:3 ─ m:2 ─ p:2\n│  │           └ b:1 ─ m:1\n│  └─ b:1\n└─ c:1 ─ b:1 ─ p:1",
        "base(m): {f, c, a}: 2, {f, c, a, b}: 1",
        "base(m) = {{f, c, a: 2}, {f, c, a, b: 1}}",
        "conditional pattern base of m: fca:2, fcab:1",
        "m 的条件模式基：｛f，c，a｝：2；｛f，c，a，b｝：1",
        "CPB(m): {(f:2, c:2, a:2), (f:1, c:1, a:1, b:1)}",
        "base(m): acf, acf, bacf",
        "base m: {f,c,a} x2 and {f,c,a,b} x1",
        "base(m): [{f, c, a: 2}, {f, c, a, b: 1}]",
        "base(m): [{path: [f, c, a], count: 2}, {path: [f, c, a, b], count: 1}]",
        "base(b): {fca:1, f:1, c:1}",
        "base(a, m): fc:3",
        "conditional(a): f:3 c:3",
        "tree(m): {(f:3, c:3, a:3)}|m",
        "m-conditional FP-tree: f:3 → c:3 → a:3",
        "条件FP树(b): 无",
        "tree(b): ∅",
        "patterns(a): fa:3, ca:3, fca:3",
        "patterns(a): a, fa, ca, fca",
        "frequent patterns ending in a: {a}: 3, {a, f: 3}, {a, c}(3), {a, c, f} 3",
        "以 p 为后缀的频繁模式：cp:3",
        "L3: fca, fcm, fam, cam",
    ],
)
def test_a_right_answer_as_students_and_books_write_it(text):
    assert verdicts(text) == ["right"]


@pytest.mark.parametrize(
    ("text", "slip"),
    [
        ("order: a, b, m, p, c, f", "rarest-first"),
        ("order: c, f, a, b, m, p", "tie-order"),
        ("order: f, c", "strict-threshold"),
        ("order: f c a b m p l o d e g h i j k n s", "infrequent-kept"),
        ("tree: f:2 c:2 a:2 m:2 p:2; f:1 c:1 a:1 b:1 m:1; f:1 b:1; c:1 b:1 p:1", "prefix-not-shared"),
        ("tree: f:1 c:1 a:1 m:1 p:1; f c a b:1 m:1; f b:1; c:1 b:1 p:1", "count-not-raised"),
        ("base(m): fca:3, fcab:1", "prefix-count"),
        ("base(p): fcam:1, cb:1", "count-not-raised path-counted-once"),
        ("base(m): fca:2", "first-node-only"),
        ("base(m): fcam:2, fcabm:1", "suffix-kept"),
        ("tree(m): f:3 c:3 a:3 b:1", "infrequent-kept"),
        ("tree(m): f:4 c:3 a:3", "prefix-count"),
        ("patterns(m): fm:3, cm:3, am:3", "pairs-only"),
        ("patterns(a): f:3, c:3, fc:3", "suffix-left-out"),
    ],
)
def test_a_classic_mistake_is_named(text, slip):
    assert verdicts(text) == [f"wrong {slip}"]


def test_mistakes_that_need_other_baskets():
    assert verdicts("order: A, B, C, D", "fp-growth") == ["wrong unsorted"]
    assert verdicts("order: B C A D\nsorted(T1): A B C", "fp-growth") == ["right", "wrong unsorted"]
    text = "patterns(I3): {I2, I3}: 4, {I1, I3}: 2, {I2, I1, I3}: 2"
    assert verdicts(text, "all-electronics-tree") == ["wrong branches-not-added"]
    rows = {"algorithm": "fp-growth", "min_count": 2, "baskets": [{"items": ["a", "b"], "times": 5}, "a"]}
    assert verdicts("tree: a:2 b:1", rows) == ["wrong rows-counted"]


def test_what_follows_from_a_mistake_is_carried():
    text = "base(m): fca:3, fcab:1\ntree(m): f:4 c:4 a:4\npatterns(m): fm:4 cm:4 am:4 fcm:4 fam:4 cam:4 fcam:4"
    assert verdicts(f"{text}\ncount(f, m): 4") == ["wrong prefix-count", "carried", "carried", "carried"]
    text = f"tree: {TREE.replace('p:2', 'p:1')}\nbase(p): fcam:1, cb:1\ntree(p): none\npatterns(p): none"
    assert verdicts(text) == ["wrong", "carried", "carried", "carried"]
    assert verdicts("count(b): 2\norder: f c a m p\nsorted(T300): f") == ["wrong", "carried", "carried"]


def test_rules_follow_from_the_students_own_patterns():
    rules = "A => B; A => C; C => B; D => B; A, D => B; B, D => A"
    assert verdicts(f"rules: {rules}", "fp-growth") == ["wrong"]
    assert verdicts(f"rules: {rules.removesuffix('; B, D => A')}", "fp-growth") == ["right"]
    text = "patterns(D): BD:3\nrules: A => B; A => C; C => B; D => B"
    assert verdicts(text, "fp-growth") == ["wrong branches-not-added", "carried"]


def test_a_convention_is_the_students_to_choose_unless_the_scenario_gives_it():
    text = f"order: f c a b m p\ntree: {TREE}\nbase(c): f:3"
    assert verdicts(text, "han-pei-yin", "item_order=") == ["right"] * 3
    assert verdicts(text.partition("\n")[2], "han-pei-yin", "item_order=") == ["right"] * 2
    assert verdicts(text, "han-pei-yin", "item_order=name") == ["wrong tie-order", "carried", "carried"]
    assert verdicts(f"tree: {BY_NAME}", "han-pei-yin", "item_order=") == ["right"]
    assert (
        verdicts(f"order: f c a b m p\ntree: {TREE.replace('p:2', 'p:3')}", "han-pei-yin", "item_order=")[1] == "wrong"
    )
    for paths in ("a:2 b:2; b:1", "b:3 a:2"):
        assert verdicts(f"tree(c): {paths}", UNEVEN) == ["right"]
    assert verdicts("tree(c): b:3 a:2", UNEVEN, "conditional_order=same") == ["wrong conditional-order"]


def test_a_list_of_all_the_itemsets_answers_for_each_items_patterns():
    longer = "cp fm cm am fcm fam cam fcam fa ca fca fc".replace(" ", ", ")
    for text in (longer, f"f, c, a, b, m, p, {longer}"):
        assert marked(f"patterns: {text}", "han-pei-yin", "ask=[patterns]").grade == 100
    assert marked(f"patterns: {longer.removeprefix('cp, ')}", "han-pei-yin", "ask=[patterns]").grade == 75
    assert marked(f"patterns: f, c, {longer}", "han-pei-yin", "ask=[patterns]").grade == 80
    assert marked(f"itemsets: {longer}", "han-pei-yin", "ask=[itemsets]").grade == 100


@pytest.mark.parametrize("name", ["han-pei-yin", "all-electronics-tree"])
@pytest.mark.parametrize("language", ["en", "zh"])
def test_rows_copied_from_the_lesson_are_not_wrong(name, language):
    sheet = marked(render(Lesson(open_work(name), language), "text").decode(), name)
    assert sheet.score > 10 and [mark.id for mark in sheet.wrong] == []


def test_writing_none_earns_nothing():
    assert (
        marked("\n".join(f"{name}: none" for name in Assignment(open_work("fp-growth")).asked), "fp-growth").grade == 0
    )


@pytest.mark.parametrize(
    ("typed", "answer", "cause"),
    [
        ("tree", "f c a", "no count"),
        ("base(m)", "fcz:2", "No basket holds"),
        ("base(z)", "f:1", "No basket holds"),
        ("sorted(T9)", "f", "no basket"),
        ("base(m)", "fca:0.4", "neither an item nor a count"),
        ("C2", "fc", "no candidates"),
    ],
)
def test_what_cannot_be_read_is_refused_with_its_cause(typed, answer, cause):
    with pytest.raises(Problem, match=cause):
        marker_of(open_work("han-pei-yin")).mark({typed: answer})


def test_items_that_are_numbers_or_hold_punctuation():
    numbers = {"algorithm": "fp-growth", "min_count": 2, "baskets": [[1, 2], [1, 2, 12], [1, 12], [1]]}
    text = "order: 1, 2, 12\ntree: 1:4 -> 2:2 -> 12:1; 1:4 -> 12:1\nbase(12): {1, 2}: 1, {1}: 1"
    assert verdicts(text, numbers) == ["right"] * 3
    for name in ("people", "milk", "milk-brands"):
        work = open_work(name, ["algorithm=fp-growth"])
        for language in ("en", "zh"):
            answers = Assignment(work).answers(language)
            assert {mark.verdict for mark in marker_of(work).mark(answers)} == {"right"}
            sheet = yaml.safe_load(blank_sheet(Assignment(work), language))
            text = "\n".join(f"{json.dumps(key, ensure_ascii=False)}: {answers.get(key, '')}" for key in sheet)
            assert marked(text, name, "algorithm=fp-growth").grade == 100


@pytest.mark.parametrize("seed", range(25))
def test_the_key_is_the_lessons_and_earns_full_marks(seed):
    scenario = drawn(seed)[0] | {"min_confidence": "90%"}
    work = open_work(scenario)
    answers = Assignment(work).answers("en")
    sheet = marked("\n".join(f"{name}: {answer}" for name, answer in answers.items()), scenario)
    assert (sheet.grade, sheet.score) == (100, len(answers))
    expected = {mark.id: mark.expected for mark in sheet.marks}
    for step in range(4, work.run.mining_steps + 1):
        own, *_ = found = work.record(step)["conditionals"]
        assert tree(expected[f"tree({own['suffix'][0]})"]) == tree(own["tree"])
        patterns = {(frozenset(each["items"]), each["count"]) for c in found for each in c["patterns"]}
        assert {
            (frozenset(each["items"]), each["count"]) for each in expected[f"patterns({own['suffix'][0]})"]
        } == patterns


def test_variants_have_no_ties_branch_and_fix_their_conventions():
    for scenario in variants(open_work("fp-growth"), 4, 1).scenarios:
        run = open_work(scenario).run
        assert len({run.item_counts[item] for item in run.order}) == len(run.order)
        assert not all(each.is_single_path for each in run.conditionals)
        assert (scenario["item_order"], scenario["conditional_order"]) == ("name", "same")


def test_a_question_has_four_parts_and_any_kind_of_list_can_be_asked_for():
    assert list(Assignment(open_work("fp-growth")).parts) == ["tree", "bases", "patterns", "rules"]
    for ask, ids in {
        "tree": ["order", "tree"],
        "order": ["order"],
        "sorted": [f"sorted(T{n})" for n in range(1, 8)],
    }.items():
        assert [each for each in Assignment(open_work("fp-growth", [f"ask={ask}"])).asked if "count" not in each] == ids
    assert marked("order: B C A D", "fp-growth", "ask=order").grade == 100


def test_a_question_on_the_tree_leaves_room_for_it_and_says_nothing_of_conditional_trees():
    for ask, is_told in (("tree", False), ("bases", True)):
        question, sheet = (
            command("run", "fp-growth", form, "--ask", ask).out for form in ("--question", "--worksheet")
        )
        assert ("conditional tree keeps" in " ".join(question.split())) is is_told
        assert ("Leave the others" in " ".join(sheet.split())) is is_told
    (table,) = answer_tables(boxes_of(Assignment(open_work("fp-growth", ["ask=tree"])), "en")[-1:], {})
    assert len(table.rows) == 10
