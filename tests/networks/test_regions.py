"""The decision regions of a given network, against running it at many points."""

from itertools import groupby
from random import Random

import numpy as np
import pytest
from matplotlib.path import Path

from nnstep.catalog import open_work
from nnstep.page.figures import BREAK, Plot
from tests.support import trace


def plots(scenario):
    return [block for section in open_work(scenario).closing() for block in section.blocks if isinstance(block, Plot)]


def covers(series, points):
    pieces = [list(run) for broken, run in groupby(series.points, lambda point: point is BREAK) if not broken]
    return sum((Path(piece).contains_points(points) for piece in pieces), np.zeros(len(points))) > 0


def scattered(bounds, count):
    return np.random.default_rng(0).uniform(bounds[::2], bounds[1::2], (count, 2))


def random_network(seed, hidden, output):
    rng, size = Random(seed), seed % 4 + 1
    first = [[rng.randint(-2, 2) for _ in range(3)] for _ in range(size)]
    second = [
        [rng.randint(-4, 4) + 0.37 * rng.random() for _ in range(size + 1)]
        for _ in range(1 + 2 * (output == "softmax"))
    ]
    layers = [
        {"weights": [row[1:] for row in rows], "bias": [row[0] for row in rows], "activation": activation}
        for rows, activation in ((first, hidden), (second, output))
    ]
    return {"algorithm": "forward", "layers": layers, "samples": [{"x": [2, 1]}, {"x": [-2, -2]}]}


def nets(layer, x):
    return x @ np.array(layer["weights"]).T + layer["bias"]


@pytest.mark.parametrize("seed", range(24))
def test_every_region_of_threshold_units_is_listed_and_shaded_rightly(seed):
    scenario = random_network(seed, "step", "step")
    first, second = scenario["layers"]
    listed = {tuple(region["first_layer"]): region for region in trace(scenario)["result"]["regions"]}
    for code, region in listed.items():
        assert tuple(nets(first, np.array(region["point"])) > 0) == code
        assert list(nets(second, np.array(code)) > 0) == region["outputs"]
    assert {*map(tuple, nets(first, scattered((-12, 12, -12, 12), 3000)) > 0)} <= listed.keys()
    [plot] = plots(scenario)
    points = scattered(plot.bounds, 300)
    shaded = sum((covers(each, points) for each in plot.series if each.style == "area"), np.zeros(len(points)))
    assert np.array_equal(shaded, nets(second, nets(first, points) > 0)[:, 0] > 0)


def test_the_regions_of_a_smooth_network_are_shaded_by_class():
    drawn = 0
    for seed in range(10):
        scenario = random_network(seed, "tanh", "softmax")
        for plot in plots(scenario):
            points, drawn = scattered(plot.bounds, 500), drawn + 1
            classes = nets(scenario["layers"][1], np.tanh(nets(scenario["layers"][0], points))).argmax(axis=1)
            shaded = np.array([covers(each, points) for each in plot.series if each.style == "area"])
            assert (np.eye(3)[classes] == shaded.T).all(axis=1).mean() > 0.97
    assert drawn > 3


def test_with_no_samples_a_point_of_each_region_is_worked():
    scenario = {"algorithm": "forward", "activation": "step", "weights": [[1, 0], [0, 1]]}
    assert sorted(trace(scenario)["result"]["outputs"]) == [[0, 0], [0, 1], [1, 0], [1, 1]]


def test_three_lines_make_seven_regions_and_the_triangle_fires():
    regions = trace("regions")["result"]["regions"]
    assert len(regions) == 7
    assert [region["first_layer"] for region in regions if region["outputs"] == [1]] == [[1, 1, 1]]
