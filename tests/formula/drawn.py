"""Random formulas, and what Python makes of the same text with numpy's own operators."""

from random import Random

import numpy as np

SHAPES = [(), (), (2,), (3,), (2, 2), (2, 3), (3, 2), (3, 3), (1, 3), (2, 1), (4, 4)]
NAMES = ["x", "W", "b1", "W2", "eta", "w_f", "x_hat", "a", "b", "z", "z2", "mean", "v_i", "h_min", "u", "权"]
FORMS = [
    *(f"{name}({{}})" for name in ("abs", "sin", "cos", "tanh", "sigmoid", "relu", "step", "sign", "softmax")),
    *(f"{name}({{}}{axis})" for name in ("sum", "mean", "var", "max", "min") for axis in ("", ", axis=0", ", axis=1")),
    *("exp({}/3)", "ln({}^2 + 1)", "log2(abs({}) + 2)", "sqrt({}^2 + 0.5)", "(-{})", "{}.T", "{}^3", "2^{}", "(3*{})"),
    *("({} + {})", "({} - {})", "({}*{})", "({}/({}^2 + 1))", "(({}^2 + 1)^sin({}))", "max({}, {})", "min({}, {})"),
    *("({} @ {})",) * 8,
    *("outer({}, {})", "inv({})", "inv({})", "det({})", "softmax({})", "(1 - {}/2)", "(0.5*{} - {} + {})"),
]


def _reducing(function, pairwise=None):
    def reduce(a, b=None, axis=None):
        if axis is not None and axis >= np.ndim(a):
            raise ValueError
        return function(a, axis=axis, keepdims=axis is not None) if b is None else pairwise(a, b)

    return reduce


def _softmax(a):
    if a.shape[-1] == 1:
        raise ValueError
    return np.exp(a) / np.exp(a).sum(axis=-1, keepdims=True)


def _outer(a, b):
    if a.ndim != 1 or b.ndim != 1:
        raise ValueError
    return np.outer(a, b)


NUMPY = {name: getattr(np, name) for name in ("exp", "log2", "sqrt", "abs", "sin", "cos", "tanh", "sign")}
NUMPY |= {name: _reducing(getattr(np, name)) for name in ("sum", "mean", "var")}
NUMPY |= {"max": _reducing(np.max, np.maximum), "min": _reducing(np.min, np.minimum), "ln": np.log}
NUMPY |= {
    "sigmoid": lambda a: 1 / (1 + np.exp(-a)),
    "relu": lambda a: np.maximum(a, 0),
    "step": lambda a: 1.0 * (a > 0),
}
NUMPY |= {"softmax": _softmax, "outer": _outer, "inv": np.linalg.inv, "det": np.linalg.det}


def evaluated(text, values, functions=NUMPY):
    """A name before a bracket is a function, even if a value has that name too."""
    for name in functions:
        text = text.replace(f"{name}(", f"F_{name}(") if name in values else text
    return eval(text.replace("^", "**"), functions | {f"F_{name}": f for name, f in functions.items()} | values)


def computed(compute, given, functions=NUMPY):
    values = dict(given)
    for name, text in compute.items():
        values[name] = evaluated(text, values, functions)
    return values


def scenario(seed):
    """Given values, a few lines that use them, and a last line that is one number."""
    random, numbers = Random(seed), np.random.default_rng(seed)
    names = random.sample(NAMES, 7)
    given = {name: np.round(numbers.uniform(-2, 2, random.choice(SHAPES)), 3) for name in names[:4]}
    values, compute = dict(given), {}

    def formula(depth):
        while depth:
            form = random.choice(FORMS)
            text = form.format(*(formula(random.randrange(depth)) for _ in range(form.count("{}"))))
            try:
                with np.errstate(all="raise"):
                    if len(text) < 90 and np.abs(evaluated(text, values)).max() < 50:
                        return f"({text})" if "^" in form else text
            except (ValueError, TypeError, IndexError, ArithmeticError):
                continue
        return random.choice([*values, *compute, *compute])

    for name in names[4:]:
        compute[name] = formula(3)
        values[name] = evaluated(compute[name], values)
    compute["L"] = f"sum(sin({formula(2)})) + mean({names[-1]}^2) - sum({names[-2]})"
    given = {name: value.tolist() for name, value in given.items()}
    split = seed % 4 == 0
    return {"algorithm": "formula", "given": given, "compute": compute, "gradients": list(given), "split": split}
