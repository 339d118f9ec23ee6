from collections import Counter

from tests.tutor.simulation import simulate


def test_a_thousand_simulated_students_are_marked_fairly():
    tally = sum(simulate(1080, seed=0).values(), Counter())
    assert tally["students"] >= 1000
    assert min(tally["rounded"], tally["slips"], tally["errors"]) > 250
    assert tally["rounded_not_right"] == 0
    assert tally["placed"] == tally["visible"]
    assert tally["slips_named"] >= 0.95 * tally["slips"]
    assert tally["errors_named"] < 0.02 * tally["errors"]
