"""What a subject tells the board means the same as a term and as a truth value."""

import pytest

from nnstep.core.problem import Problem
from nnstep.page.board import Board
from nnstep.toolkit import apply, functions

pytestmark = pytest.mark.quick


@pytest.mark.parametrize(("change", "is_zero"), [(0, True), (1, False)])
def test_a_condition_may_be_a_term(change, is_zero):
    board = Board(3, [], ["still"], {}, {})
    condition = apply(functions.EQUALS, change, 0)
    board.prefer("still", condition)
    assert (board.stops(condition), board.unmet) == (is_zero, {"still": not is_zero})
    if not is_zero:
        with pytest.raises(Problem):
            board.require(condition, "It moved.", "Hold it.")
