"""The mistakes that students make with a contingency table. Each line keeps, as its origin, what it was worked from."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from nnstep.core.text import Phrase, say
from nnstep.page.work import Slip
from nnstep.subjects.itemsets import measures
from nnstep.subjects.itemsets.slips import SLIPS as RULE_SLIPS
from nnstep.subjects.itemsets.task import TEXTBOOK
from nnstep.terms.functions import ABS
from nnstep.terms.term import Quantity, Term, apply


def _slip(chinese_name: str, what: Phrase, remedy: Phrase, lines: Mapping[str, Callable[[Any], Any]]) -> Slip:
    """`lines` gives the mistaken formula of each role that the slip changes."""

    def rewrite(value: Quantity) -> Term | None:
        if value.role not in lines:
            return None
        term: Term = lines[value.role](value.origin)
        try:
            _ = term.value
        except ZeroDivisionError:  # No one would go on with it.
            return None
        return term

    return Slip(what, remedy, rewrite, chinese_name)


def _as_for_rules(name: str, role: str) -> Slip:
    slip = RULE_SLIPS[name]
    return _slip(slip.chinese_name, slip.what, slip.remedy, {role: partial(slip.method.measure, role)})


def _from_cells(role: str, n: measures.Counts) -> Any:
    return TEXTBOOK.measure(role, n._replace(left=n.left - n.both, right=n.right - n.both))


SLIPS = {
    "over-observed": _slip(
        "误除观测频数",
        say("The squared difference was divided by the observed count.", "差的平方除以了观测频数。"),
        say("Divide by the expected count.", "应当除以期望频数。"),
        {"deviation": lambda cell: (cell.seen - cell.due) ** 2 / cell.seen},
    ),
    "no-square": _slip(
        "漏掉平方",
        say("The difference was not squared.", "观测频数与期望频数之差没有平方。"),
        say("Square it before dividing.", "应当先平方再除。"),
        {"deviation": lambda cell: apply(ABS, cell.seen - cell.due) / cell.due},
    ),
    "one-cell": _slip(
        "只算一格",
        say("Only the cell with both items was taken.", "只算了两项都含的那一格。"),
        say("χ² adds up all four cells.", "χ² 是四格之和。"),
        {"chi_square": lambda shares: shares[0]},
    ),
    "confidence-over-right": _as_for_rules("confidence-over-right", "confidence"),
    "confidence-over-total": _as_for_rules("confidence-over-total", "confidence"),
    "lift-without-total": _as_for_rules("lift-without-total", "lift"),
    "confidence-for-lift": _slip(
        "把置信度当成提升度",
        say("The confidence was given for the lift.", "把置信度当成了提升度。"),
        say("Divide it by the support of the second item.", "还应当除以后一项的支持度。"),
        {"lift": lambda n: n.both / n.left},
    ),
    "cell-for-total": _slip(
        "误用单元格作合计",
        say(
            "The baskets with one item alone were taken for that item's count.",
            "把只含某一项的事务数当成了该项的计数。",
        ),
        say(
            "Use the total of its row or column, which has those with both.",
            "应当用行或列的合计，其中包括两项都含的事务。",
        ),
        {role: partial(_from_cells, role) for role in ("confidence", "lift")},
    ),
    "all-for-max": _slip(
        "全置信度与最大置信度混淆",
        say("All-confidence and max-confidence were confused.", "把全置信度和最大置信度弄反了。"),
        say("All-confidence is the smaller of the two confidences.", "全置信度是两个置信度中较小的一个。"),
        {"all_confidence": measures.max_confidence, "max_confidence": measures.all_confidence},
    ),
    "no-root": _slip(
        "漏掉开方",
        say("The square root was left out of the cosine.", "余弦的分母没有开平方。"),
        say("Divide by the root of the product.", "分母应当是两个计数之积的平方根。"),
        {"cosine": lambda n: n.both / (n.left * n.right)},
    ),
    "both-counted-twice": _slip(
        "交集重复计数",
        say("The baskets with both items were counted twice in the denominator.", "分母中把两项都含的事务算了两次。"),
        say("Take them away once from the sum of the two counts.", "应当从两个计数之和中减去一次。"),
        {
            "jaccard": lambda n: n.both / (n.left + n.right),
            "imbalance_ratio": lambda n: apply(ABS, n.left - n.right) / (n.left + n.right),
        },
    ),
}
