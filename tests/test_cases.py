"""Textbook examples, against results computed independently and figures that the books print."""

import json
from decimal import Decimal

import pytest

from tests.support import CASES, command

pytestmark = pytest.mark.quick


def agree(found, expected):
    if isinstance(expected, dict):
        return all(agree(found[key], value) for key, value in expected.items())
    if isinstance(expected, list):
        return len(found) == len(expected) and all(map(agree, found, expected))
    return found == (expected if isinstance(expected, str | None) else pytest.approx(expected, abs=1e-9))


def as_sets(entries):
    """In one order. The items of a tree's path keep theirs."""
    named = [{k: sorted(v) if isinstance(v, list) and k != "path" else v for k, v in e.items()} for e in entries]
    return sorted(named, key=lambda entry: [entry.get(key) for key in ("items", "if", "then", "path")])


@pytest.mark.parametrize("name", sorted(path.stem for path in CASES.glob("*.yaml")))
def test_case(name):
    expected = json.loads((CASES / f"{name}.expected.json").read_text("utf-8"))
    status, out, err = command("run", CASES / f"{name}.yaml", "--format", "json", "--steps", "all")
    assert (status, err) == (0, "")
    trace = json.loads(out)
    for key, value in expected.get("result", {}).items():
        order = as_sets if key in ("itemsets", "rules", "tree") else lambda same: same
        assert agree(order(trace["result"][key]), order(value)), key

    def of_role(role):
        return [value["value"] for step in trace["steps"] for value in step["values"] if value["role"] == role]

    nets = expected.get("first_nets", [])
    assert agree(of_role("net")[: len(nets)], nets)
    for role, figures in expected.get("printed", {}).items():
        for figure in figures:
            slack = expected["slack"] * 10.0 ** Decimal(figure).as_tuple().exponent + 1e-12
            assert any(abs(value - float(figure)) <= slack for value in of_role(role)), (role, figure)


@pytest.mark.parametrize("name", sorted(path.stem for path in CASES.glob("*.yaml")))
@pytest.mark.parametrize("options", [("--lang", "zh"), ("--detail", "table", "--lang", "en")])
def test_case_prints(name, options):
    status, out, err = command("run", CASES / f"{name}.yaml", *options)
    assert (status, err) == (0, "")
    assert ("结果" if "zh" in options else "Result") in out
