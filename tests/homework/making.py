from tests.homework.by_hand import read
from tests.support import command


def make(out, scenario, *options):
    outcome = command("make", scenario, "--out", out, *options)
    assert outcome.status == 0, outcome.err
    return outcome


def scenarios(out, scenario, count, *settings):
    """The variants of a scenario, as plain YAML."""
    make(out, scenario, "--count", count, "--seed", 7, *(f"--set={setting}" for setting in settings))
    found = [read(path) for path in sorted(out.glob("**/scenario.yaml"))]
    assert len(found) == count
    return found


def refusal(out, scenario, *options):
    outcome = command("make", scenario, "--out", out, *options)
    assert outcome.status == 2
    return outcome.err


def contents(folder):
    return {p.relative_to(folder).as_posix(): p.read_bytes() for p in folder.rglob("*") if p.is_file()}
