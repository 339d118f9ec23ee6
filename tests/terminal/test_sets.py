import pytest

from nnstep.catalog import open_work
from nnstep.core.text import join, say
from nnstep.page.live import lists_in_view
from nnstep.writers.terminal.lines import wrap
from nnstep.writers.terminal.pen import Pen


@pytest.mark.parametrize("width", range(18, 40))
def test_a_line_never_breaks_inside_a_short_itemset(width):
    lines = wrap("你写的是 {面包, 冰淇淋}, {面包, 咖啡}，正确的是 {果酱, 牛奶}。", width)
    assert all(line.count("{") == line.count("}") for line in lines)


@pytest.mark.parametrize("ascii", [False, True])
@pytest.mark.parametrize("width", range(12, 30))
def test_a_line_never_breaks_inside_a_name(width, ascii):
    names = ["冰淇淋", "咖啡", "ice cream", "维生素C片", "巧克力"]
    sentence = say("{a} and {b}", "顾客买了{a}以及{b}。", a=names[0], b=join(names[1:]))
    lines = wrap(Pen("zh", ascii).prose(sentence), width)
    assert all(any(name in line for line in lines) for name in names)


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize("width", range(40, 81, 4))
def test_a_basket_stays_with_its_id(width, language):
    (baskets,) = lists_in_view(open_work("milk").step(1))
    lines = wrap(Pen(language).prose(baskets), width)
    assert all(line.startswith("T") and line.endswith("}") for line in lines)
