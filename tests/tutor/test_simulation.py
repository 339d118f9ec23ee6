from tests.tutor.simulation import simulate


def test_simulated_students_are_marked_fairly():
    tally = simulate(45, seed=0)["All"]
    assert min(tally["rounds"], tally["two decimals"], tally["slip"], tally["random"], tally["miscopy"]) > 70
    assert tally["rounds amiss"] == tally["two decimals amiss"] == tally["convention amiss"] == 0
    assert max(tally["idle grade"], tally["copied grade"]) <= 25
    assert tally["padding gains"] == tally["classmate accused"] == 0
    assert tally["copying found"] >= 0.9 * tally["copying"]
    assert tally["placed"] == tally["visible"]
    assert tally["slip named"] >= 0.95 * tally["slip"]
    assert tally["miscopy named"] >= 0.85 * tally["miscopy"]
    assert tally["random named"] < 0.03 * tally["random"]
