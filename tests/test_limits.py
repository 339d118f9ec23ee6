"""Input past a limit is refused in a process that has little memory and little time."""

import subprocess
import sys

import pytest

resource = pytest.importorskip("resource", reason="only Unix can cap a process")
pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces a cap on memory")

NETWORK = "algorithm: backprop\nlearning_rate: 1\nsamples: [{x: [1, 2], d: 1}]\n"
ALIASES = "".join(f"k{n + 1}: &k{n + 1} [{', '.join([f'*k{n}'] * 9)}]\n" for n in range(12))
SCENARIOS = {
    "size": lambda: "# " + "x" * 21 * 2**20,
    "nesting": lambda: "a: " + "[" * 10**6,
    "indentation": lambda: "".join(" " * depth + "a:\n" for depth in range(3000)),
    "aliases": lambda: "k0: &k0 [x]\n" + ALIASES,
    "exponent": lambda: NETWORK + "layers: [{weights: [1e999999999, 1]}]",
    "digits": lambda: NETWORK + f"layers: [{{weights: [{'9' * 10**6}, 1]}}]",
    "weights": lambda: NETWORK + "layers: [2, 5000, 5000, 5000, 1]",
    "delays": lambda: NETWORK + "layers: [2, 5000, 1]\nnetwork: time-delay\ndelays: 1000",
    "steps": lambda: NETWORK + "layers: [2, 1]\nepochs: 1e12",
    "expression": lambda: NETWORK + f"layers: [2, 1]\nnetwork: functional-link\nfunctions: ['{'(' * 10**5}x1']",
    "itemsets": lambda: f"algorithm: apriori\nmin_count: 1\nbaskets: [[{', '.join(f'i{n}' for n in range(60))}]]",
}


def capped():
    resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))
    resource.setrlimit(resource.RLIMIT_CPU, (20, 20))


def run(folder, text):
    (folder / "big.yaml").write_text(text)
    command = [sys.executable, "-m", "nnstep", "run", "big.yaml"]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, preexec_fn=capped)


@pytest.mark.parametrize("name", SCENARIOS)
def test_a_scenario_past_a_limit_is_refused(name, tmp_path):
    done = run(tmp_path, SCENARIOS[name]())
    assert (done.returncode, done.stdout) == (2, ""), done.stderr
    assert done.stderr.startswith("big.yaml") and len(done.stderr) < 2000


def test_a_tower_of_powers_overflows_at_once(tmp_path):
    done = run(tmp_path, NETWORK + "layers: [2, 1]\nnetwork: functional-link\nfunctions: [9^9^9^9]")
    assert "Traceback" not in done.stderr and done.returncode in (0, 2)
    assert "large" in done.stdout + done.stderr
