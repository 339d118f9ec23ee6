"""Students who work exercises with pencil and paper. Their arithmetic uses nothing from nnstep."""

import copy
import math
from decimal import ROUND_HALF_UP, Decimal
from fractions import Fraction
from itertools import combinations


def to_places(value, places):
    exact = Decimal(value.numerator) / value.denominator
    return exact.quantize(Decimal(1).scaleb(-places), ROUND_HALF_UP)


class Paper:
    """Takes each value as it is worked out, and returns the value to go on with."""

    def __init__(self, places, keeps_digits, slip="", blunder=None, *, by_parts=False):
        self.places, self.keeps_digits, self.slip = places, keeps_digits, slip
        self.by_parts, self.blunder = by_parts, blunder or {}
        """For one id, a function that spoils its value."""
        self.values, self.roles = {}, {}

    def number(self, name, role, value):
        value = Fraction(value)
        if name in self.blunder:
            value = self.blunder[name](value)
        written = to_places(value, self.places)
        self.values[name], self.roles[name] = written, role
        return value if self.keeps_digits else Fraction(written)

    def part(self, value):
        """A product or a bracket within a line, which some round and no one writes down."""
        return Fraction(to_places(Fraction(value), self.places)) if self.by_parts else value

    def sets(self, name, role, sets):
        sets = self.blunder.get(name, set)(set(sets))
        self.values[name], self.roles[name] = sets, role
        return sets


def tenths(random, most=9):
    return Fraction(random.choice([n for n in range(-most, most + 1) if n]), 10)


def typed(value):
    if isinstance(value, dict):
        return {key: typed(part) for key, part in value.items()}
    return [typed(part) for part in value] if isinstance(value, list) else str(value)


def miscopied(random, value):
    """A number with its sign lost, or with its last digit wrong."""
    if value and random.random() < 0.4:
        return -value
    unit = 1 if value.denominator == 1 else Fraction(1, 10)
    digit = abs(value) / unit % 10
    return value + (-1 if value < 0 else 1) * unit * (random.choice([n for n in range(10) if n != digit]) - digit)


class Network:
    def misread(self, random):
        """The exercise as a student has it who copied one number wrongly, or two inputs in each other's place."""
        other = copy.deepcopy(self)
        rows = [sample["x"] for sample in other.samples]
        if (kind := random.random()) < 0.15:
            other.rate = random.choice([Fraction(n, 10) for n in range(1, 10) if Fraction(n, 10) != self.rate])
        elif kind < 0.25:
            row = random.choice(rows)
            row[0], row[1] = row[1], row[0]
        else:
            row = random.choice(rows if kind < 0.5 else other.parameters())
            place = random.randrange(len(row))
            row[place] = miscopied(random, Fraction(row[place]))
        return other

    def starting_values(self):
        """The weights as they are before any work, by their names on a paper."""
        other = copy.deepcopy(self)
        other.rate = 0
        other.work(paper := Paper(4, keeps_digits=True))
        return {name.partition("@")[0]: value for name, value in paper.values.items() if paper.roles[name] == "weight"}


class Backprop(Network):
    """One hidden layer, and one to three samples."""

    conventions = ("delta-sign", "stray-two", "bias-not-trained")
    """The slips that are no slips in another book."""

    def __init__(self, random):
        self.sizes = [random.randint(2, 3), 2, random.randint(1, 2)]
        self.offset, self.bipolar = random.choice(["bias", "threshold"]), random.random() < 0.25
        self.rate, self.steps = Fraction(random.choice([1, 3, 5, 9]), 10), None
        self.draw(random)

    def parameters(self):
        return [*self.weights[0], *self.weights[1], *self.offsets]

    def draw(self, random):
        """New numbers for an exercise of the same shape."""
        self.weights = [
            [[tenths(random) for _ in range(self.sizes[k])] for _ in range(self.sizes[k + 1])] for k in (0, 1)
        ]
        self.offsets = [[tenths(random, 5) for _ in range(size)] for size in self.sizes[1:]]
        self.samples = [
            {
                "x": [random.choice([1, 1, 0, -1, Fraction(1, 2)]) for _ in range(self.sizes[0])],
                "d": [random.choice([-self.bipolar, 1]) for _ in range(self.sizes[2])],
            }
            for _ in range(self.steps or random.choice([1, 1, 2, 3]))
        ]
        self.steps = len(self.samples)
        self.scenario = typed(
            {
                "algorithm": "backprop",
                "learning_rate": self.rate,
                "activation": "bipolar-sigmoid" if self.bipolar else "sigmoid",
                "layers": [{"weights": w, self.offset: b} for w, b in zip(self.weights, self.offsets, strict=True)],
                "samples": self.samples,
            }
        )
        self.slips = [
            "bias-left-out",
            "bias-not-trained",
            "exponent-sign",
            "error-reversed",
            "delta-sign",
            "output-slope-left-out",
            "sigmoid-twice",
            "slope-from-net",
            "stray-two",
            "updated-weights",
            "hidden-slope-left-out",
            "weight-left-out",
            "raw-error-sent-back",
            "rate-left-out",
            "output-as-input",
            "change-subtracted",
        ]
        self.slips += ["bias-subtracted"] if self.offset == "bias" else ["threshold-added", "threshold-as-bias"]
        self.slips += ["tanh-for-bipolar"] * self.bipolar
        self.slips += ["one-path", "transposed-weights"] * (self.sizes[2] == 2)

    def f(self, net, slip):
        if slip == "tanh-for-bipolar":
            return math.tanh(net)
        unipolar = 1 / (1 + math.exp(net if slip == "exponent-sign" else -net))
        return 2 * unipolar - 1 if self.bipolar else unipolar

    def slope(self, net, out, slip):
        out = {"sigmoid-twice": Fraction(self.f(out, "")), "slope-from-net": net}.get(slip, out)
        if not self.bipolar:
            return out * (1 - out)
        return (1 - out * out) / (1 if slip == "tanh-for-bipolar" else 2)

    def work(self, paper):
        w, b = [[row[:] for row in layer] for layer in self.weights], [layer[:] for layer in self.offsets]
        for step, sample in enumerate(self.samples, 1):
            nets, outs = self.forward(paper, step, w, b, sample["x"])
            deltas = self.backward(paper, step, w, nets, outs, sample["d"])
            for k in (0, 1):
                self.update(paper, step, k, w[k], b[k], deltas[k], outs)

    def unit(self, layer, row):
        return sum(self.sizes[:layer]) + row + 1

    def read(self, matrix, slip):
        square = len(matrix) == len(matrix[0])
        return [list(row) for row in zip(*matrix, strict=True)] if square and slip == "transposed-weights" else matrix

    def forward(self, paper, step, w, b, x):
        slip, nets, outs = paper.slip, [], [x]
        sign = 1 if self.offset == "bias" else -1
        sign = {"bias-left-out": 0, "threshold-added": 1, "bias-subtracted": -1}.get(slip, sign)
        for k in (0, 1):
            sums = [sum(paper.part(a * o) for a, o in zip(row, outs[k], strict=True)) for row in self.read(w[k], slip)]
            names = [f"{self.unit(k + 1, j)}@{step}" for j in range(len(sums))]
            nets.append([paper.number(f"net{n}", "net", sums[j] + sign * b[k][j]) for j, n in enumerate(names)])
            outs.append([paper.number(f"o{n}", "output", self.f(nets[k][j], slip)) for j, n in enumerate(names)])
        return nets, outs

    def backward(self, paper, step, w, nets, outs, d):
        slip, last, hidden = paper.slip, [], []
        for j, out in enumerate(outs[2]):
            error = (d[j] - out) * {"error-reversed": -1, "delta-sign": -1, "stray-two": 2}.get(slip, 1)
            slope = 1 if slip == "output-slope-left-out" else self.slope(nets[1][j], out, slip)
            last.append(paper.number(f"delta{self.unit(2, j)}@{step}", "signal", paper.part(slope) * error))
        for i, out in enumerate(outs[1]):
            back = [row[i] for row in self.read(w[1], slip)]
            if slip == "updated-weights":
                back = [v + self.rate * delta * out for v, delta in zip(back, last, strict=True)]
                back = back if paper.keeps_digits else [Fraction(to_places(v, paper.places)) for v in back]
            sent = [d[j] - o for j, o in enumerate(outs[2])] if slip == "raw-error-sent-back" else last
            paths = [
                paper.part(delta * (1 if slip == "weight-left-out" else v)) for v, delta in zip(back, sent, strict=True)
            ]
            slope = 1 if slip == "hidden-slope-left-out" else self.slope(nets[0][i], out, slip)
            total = paths[0] if slip == "one-path" else sum(paths)
            hidden.append(paper.number(f"delta{self.unit(1, i)}@{step}", "signal", paper.part(slope) * total))
        return hidden, last

    def update(self, paper, step, k, w, b, deltas, outs):
        slip = paper.slip
        rate = {"rate-left-out": 1, "delta-sign": -self.rate}.get(slip, self.rate)
        way = -1 if slip == "change-subtracted" else 1
        cells = [
            (j, i, f"w{self.unit(k, i)}{self.unit(k + 1, j)}@{step}") for j in range(len(w)) for i in range(len(w[0]))
        ]
        changes = [
            paper.number(
                f"Δ{name}", "change", rate * deltas[j] * (outs[k + 1][j] if slip == "output-as-input" else outs[k][i])
            )
            for j, i, name in cells
        ]
        for (j, i, name), change in zip(cells, changes, strict=True):
            w[j][i] = paper.number(name, "weight", w[j][i] + way * change)
        x0 = 1 if self.offset == "bias" or slip in ("threshold-added", "threshold-as-bias") else -1
        x0 *= slip != "bias-not-trained"
        names = [f"{'b' if self.offset == 'bias' else 'θ'}{self.unit(k + 1, j)}@{step}" for j in range(len(b))]
        changes = [paper.number(f"Δ{name}", "change", rate * deltas[j] * x0) for j, name in enumerate(names)]
        for j, name in enumerate(names):
            b[j] = paper.number(name, "weight", b[j] + way * changes[j])


class Perceptron(Network):
    """Up to three epochs. It stops when every sample is right, or the weights come round again."""

    conventions = ("at-zero", "bias-not-trained", "other-order", "clean-epoch")

    def __init__(self, random):
        self.size, self.low = random.randint(2, 3), random.choice([0, -1])
        self.repeats, self.offset = random.random() < 0.4, random.choice(["bias", "threshold"])
        self.rate = Fraction(random.choice([1, 2, 5, 5]), 10)
        self.draw(random)

    def parameters(self):
        return [self.weights]

    def draw(self, random):
        size = self.size
        self.weights, self.start = [tenths(random, 5) for _ in range(size)], tenths(random, 3)
        self.samples = [
            {"x": [Fraction(random.randint(-4, 4), 2) for _ in range(size)], "d": d}
            for d in (1, self.low, random.choice([1, self.low]))
        ]
        self.scenario = typed(
            {
                "algorithm": "perceptron",
                "learning_rate": self.rate,
                "activation": "sign" if self.low else "step",
                "weights": self.weights,
                self.offset: self.start,
                "order": "repeat" if self.repeats else "cycle",
                "epochs": 3,
                "samples": self.samples,
            }
        )
        self.slips = [
            "at-zero",
            "at-zero",
            "bias-left-out",
            "bias-not-trained",
            "error-reversed",
            "rate-left-out",
            "update-when-right",
        ]
        self.slips += ["bias-subtracted"] if self.offset == "bias" else ["threshold-added", "threshold-as-bias"]
        self.slips += ["samples-for-steps" if self.repeats else "stale-weights"] + ["factor-two-lost"] * -self.low

    def net(self, w, x, slip):
        sign = {"bias-left-out": 0, "threshold-added": 1, "bias-subtracted": -1}.get(slip, self.x0(""))
        return sum(a * b for a, b in zip(w, [*x, sign], strict=True))

    def x0(self, slip):
        as_bias = self.offset == "bias" or slip in ("threshold-added", "threshold-as-bias")
        return 0 if slip == "bias-not-trained" else 1 if as_bias else -1

    def fires(self, net, slip):
        return 1 if net > 0 or (net == 0 and slip == "at-zero") else self.low

    def work(self, paper):
        slip, w, step, seen = paper.slip, [*self.weights, self.start], 0, []
        repeats = not self.repeats if slip == "other-order" else self.repeats and slip != "samples-for-steps"
        for _ in range(3):
            seen.append(w)
            for sample in self.samples:
                while step < 60:
                    step += 1
                    before, w = w, self.present(paper, step, w, seen[-1], sample)
                    if w == before or not repeats:
                        break
            is_right = all(self.fires(self.net(w, s["x"], slip), slip) == s["d"] for s in self.samples)
            if w in seen or (is_right and slip != "clean-epoch"):
                break

    def present(self, paper, step, w, stale, sample):
        slip, x, d = paper.slip, sample["x"], sample["d"]
        net = paper.number(f"net@{step}", "net", self.net(stale if slip == "stale-weights" else w, x, slip))
        out = paper.number(f"o@{step}", "output", self.fires(net, slip))
        r = (d - out) * {"error-reversed": -1, "factor-two-lost": Fraction(1, 2)}.get(slip, 1)
        if slip == "update-when-right" and out == d:
            r = 1 if d == 1 else -1
        r = paper.number(f"r@{step}", "signal", r)
        names = [*(f"w{i + 1}" for i in range(len(x))), "b" if self.offset == "bias" else "theta"]
        rate = 1 if slip == "rate-left-out" else self.rate
        return [
            paper.number(f"{name}@{step}", "weight", old + rate * r * value)
            for name, old, value in zip(names, w, [*x, self.x0(slip)], strict=True)
        ]


class Apriori:
    """Five items, which each student joins in an order of their own."""

    slips = (
        "strict-threshold",
        "count-rounded-down",
        "or-for-and",
        "prune-skipped",
        "confidence-over-right",
        "confidence-over-total",
        "lift-without-total",
    )

    conventions = ()

    def __init__(self, random):
        self.draw(random)

    def misread(self, random):
        """The number of baskets is out by one."""
        other = copy.deepcopy(self)
        other.total += random.choice([-1, 1])
        return other

    def starting_values(self):
        return {}

    def draw(self, random):
        self.baskets = [set(random.sample("ABCDE", random.randint(2, 4))) for _ in range(random.randint(6, 9))]
        self.order = random.sample(sorted(set().union(*self.baskets)), len(set().union(*self.baskets)))
        support, confidence = random.choice([30, 40, 50]), random.choice([50, 60, 75])
        self.support, self.confidence = Fraction(support, 100), Fraction(confidence, 100)
        self.total, self.from_supports = len(self.baskets), random.random() < 0.3
        self.scenario = {
            "algorithm": "apriori",
            "baskets": [sorted(basket) for basket in self.baskets],
            "min_support": f"{support}%",
            "min_confidence": f"{confidence}%",
        }

    def work(self, paper):
        slip, total, counts, supports, frequent = paper.slip, self.total, {}, {}, []
        least = math.floor(self.support * total) if slip == "count-rounded-down" else self.support * total
        candidates, size = set(self.order), 1
        while candidates:
            for s in sorted(candidates):
                holds = any if slip == "or-for-and" else all
                count = sum(holds(item in basket for item in s) for basket in self.baskets)
                counts[s] = paper.number(f"count({','.join(s)})", "count", count)
            for s in sorted(candidates):
                supports[s] = paper.number(f"support({','.join(s)})", "support", counts[s] / total)
            level = [s for s in candidates if counts[s] > least or (counts[s] == least and slip != "strict-threshold")]
            level = paper.sets(f"L{size}", "frequent", level)
            frequent += sorted(level)
            size += 1
            joined = paper.sets(f"joined@{size}", "joined", self.join(level))
            kept = [s for s in joined if slip == "prune-skipped" or all(s.replace(item, "") in level for item in s)]
            candidates = paper.sets(f"C{size}", "candidates", kept)
        self.rules(paper, frequent, counts, supports)

    def join(self, level):
        rows = ["".join(sorted(s, key=self.order.index)) for s in level]
        return {"".join(sorted(a + b[-1])) for a, b in combinations(rows, 2) if a[:-1] == b[:-1]}

    def rules(self, paper, frequent, counts, supports):
        slip, total, kept, confidences = paper.slip, self.total, [], {}
        lefts = [(s, "".join(left)) for s in frequent for n in range(1, len(s)) for left in combinations(s, n)]
        rules = [(s, x, "".join(item for item in s if item not in x)) for s, x in lefts]
        rules = [(s, x, y) for s, x, y in rules if counts.get(x) and counts.get(y)]
        for s, x, y in rules:
            exact = counts[s] / {"confidence-over-right": counts[y], "confidence-over-total": total}.get(
                slip, counts[x]
            )
            value = supports[s] / supports[x] if self.from_supports and not slip and supports[x] else exact
            name = f"confidence({','.join(x)} => {','.join(y)})"
            confidences[x, y] = paper.number(name, "confidence", value)
            exact = confidences[x, y] if name in paper.blunder else exact
            if exact > self.confidence or (exact == self.confidence and slip != "strict-threshold"):
                kept.append(f"{x} => {y}")
        for s, x, y in rules:
            lift = counts[s] * (1 if slip == "lift-without-total" else total) / (counts[x] * counts[y])
            if self.from_supports and not slip and supports[y]:
                lift = confidences[x, y] / supports[y]
            paper.number(f"lift({','.join(x)} => {','.join(y)})", "lift", lift)
        paper.sets("rules", "rules", kept)
