"""A sample is read by shared code, which must know what every book calls its input and its target."""

import pytest

from nnstep.reading.samples import Sample
from nnstep.subjects.networks.books import BOOKS
from nnstep.subjects.networks.notation import preset

pytestmark = pytest.mark.quick


@pytest.mark.parametrize("book", BOOKS)
@pytest.mark.parametrize("one_layer", [False, True])
def test_a_sample_takes_each_book_s_symbols(book, one_layer):
    symbols = preset(book, one_layer=one_layer)
    assert [Sample.own_name(symbols[role], {}).lower() for role in ("input", "target")] == ["x", "d"]
