import pytest

from nnstep.writers.terminal.lines import wrap


@pytest.mark.parametrize("width", range(18, 40))
def test_a_line_never_breaks_inside_a_short_itemset(width):
    lines = wrap("你写的是 {面包, 冰淇淋}, {面包, 咖啡}，正确的是 {果酱, 牛奶}。", width)
    assert all(line.count("{") == line.count("}") for line in lines)
