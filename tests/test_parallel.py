import multiprocessing

import pytest

from nnstep.core.parallel import each


def test_results_come_in_order_and_a_failure_comes_in_its_place():
    results = []
    with pytest.raises(ZeroDivisionError):
        results.extend(each(lambda index: 60 // (30 - index), 40))
    assert results == [60 // (30 - index) for index in range(30)]
    assert not multiprocessing.active_children()


def test_no_process_outlives_a_reader_who_stops():
    results = each(lambda index: bytes(10**6), 100)
    assert next(results) == next(results)
    results.close()
    assert not multiprocessing.active_children()
