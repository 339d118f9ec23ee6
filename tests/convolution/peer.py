"""Random scenarios, and their results by other methods than nnstep's. Nothing here imports nnstep.

Sizes come from walking a window along, and parameters from listing the arrays that a library would hold. A convolution
is a sum of shifted copies of the whole padded image, which is thinned by the stride afterwards.
"""

from math import prod

import numpy as np


class DoesNotFit(Exception):
    pass


def both(setting):
    return setting if isinstance(setting, list) else [setting, setting]


def geometry(layer, lengths, sizes):
    """For each direction: where the windows start in the padded input, their span, and the padding at each end."""
    strides = both(layer.get("stride", list(sizes) if "pool" in layer else 1))
    paddings, dilations = both(layer.get("padding", 0)), both(layer.get("dilation", 1))
    for length, size, stride, padding, dilation in zip(lengths, sizes, strides, paddings, dilations, strict=True):
        span = range(0, size * dilation, dilation)[-1] + 1
        before = after = {"valid": 0, "same": 0, "full": span - 1}.get(padding, padding)
        if padding == "same":
            while range(0, length, stride)[-1] + span > before + length + after:
                before, after = (before + 1, after) if after > before else (before, after + 1)
        starts = list(range(0, before + length + after - span + 1, stride))
        if layer.get("round_up") and padding != "same":
            covered, start = (starts[-1] + span, starts[-1] + stride) if starts else (span - stride, 0)
            if covered < before + length + after:
                starts.append(start)
            if starts and starts[-1] >= before + length:
                starts.pop()
        if not starts or ("pool" in layer and max(before, after) >= span):
            raise DoesNotFit
        yield starts, span, dilation, (before, after)


def layers_of(scenario):
    return [layer | {"round_up": "pool" in layer and scenario.get("round_up")} for layer in scenario["layers"]]


def counted(scenario):
    shape, layers = scenario["input"], []
    for layer in layers_of(scenario):
        weights, biases, uses = [], [], 1
        if "conv" in layer or "pool" in layer:
            sizes = shape[:2] if layer["size"] == "all" else both(layer["size"])
            sides = [len(starts) for starts, *_ in geometry(layer, shape[:2], sizes)]
            if filters := layer.get("conv"):
                weights, biases, uses = [(filters, shape[2] // layer.get("groups", 1), *sizes)], [filters], prod(sides)
            shape = [*sides, filters or shape[2]]
        elif units := layer.get("dense"):
            weights, biases, shape = [(units, *shape)], [units], [units]
        elif cell := next((name for name in GATES if name in layer), None):
            units, directions = layer[cell], 1 + layer.get("bidirectional", False)
            weights = [(GATES[cell] * units, shape[-1]), (GATES[cell] * units, units)] * directions
            biases, uses = [GATES[cell] * units] * layer.get("biases", 1) * directions, shape[0]
            shape = [*(shape[:1] if layer["sequence"] else []), directions * units]
        elif "embedding" in layer:
            weights, uses, shape = [(layer["vocabulary"], layer["embedding"])], 0, [shape[0], layer["embedding"]]
        elif "batch_norm" in layer:
            weights, biases, uses = [(shape[-1],)], [shape[-1]], prod(shape[:-1])
        elif "flatten" in layer:
            shape = [prod(shape)]
        held = sum(map(prod, weights))
        parameters = held + sum(biases) * layer.get("bias", True)
        layers.append({"shape": shape, "parameters": parameters, "multiplications": held * uses})
    return layers


GATES = {"rnn": 1, "gru": 3, "lstm": 4}
ACTIVATIONS = {
    "linear": lambda x: x,
    "relu": lambda x: x * (x > 0),
    "sigmoid": lambda x: (1 + np.tanh(x / 2)) / 2,
    "tanh": np.tanh,
}


def convolved(scenario):
    image = np.array(scenario["input"], float)
    for layer in layers_of(scenario):
        if "kernels" in layer:
            image = _filtered(image, layer)
        elif "pool" in layer:
            image = _pooled(image, layer)
        image = ACTIVATIONS[layer.get("activation", "linear")](image)
    return image


def _filtered(image, layer):
    kernels = np.array(layer["kernels"], float)
    kernels = np.rot90(kernels, 2, (2, 3)) if layer.get("flip") else kernels
    (rows, _, down, above), (columns, _, across, beside) = geometry(layer, image.shape[1:], kernels.shape[2:])
    padded = np.pad(image, ((0, 0), above, beside))
    everywhere = sum(
        np.einsum("kc,chw->khw", kernels[:, :, m, n], np.roll(padded, (-m * down, -n * across), (1, 2)))
        for m, n in np.ndindex(kernels.shape[2:])
    )
    return everywhere[:, rows][:, :, columns] + np.reshape(layer.get("bias", 0), (-1, 1, 1))


def _pooled(image, layer):
    sizes = image.shape[1:] if layer["size"] == "all" else both(layer["size"])
    (rows, tall, down, above), (columns, wide, across, beside) = geometry(layer, image.shape[1:], sizes)
    padded = np.pad(image, ((0, 0), above, beside), constant_values=0 if layer["pool"] == "average" else np.nan)
    windows = [[padded[:, i : i + tall : down, j : j + wide : across] for j in columns] for i in rows]
    reduce = {"max": np.nanmax, "min": np.nanmin, "average": np.mean}[layer["pool"]]
    return np.moveaxis(np.array([[reduce(window, axis=(1, 2)) for window in row] for row in windows]), 2, 0)


def _sometimes(dice, **settings):
    return {key: value for key, value in settings.items() if dice.random() < 0.45}


def _pair(dice, least, most):
    return dice.choice([dice.randint(least, most), [dice.randint(least, most), dice.randint(least, most)]])


def _window(dice):
    padding = dice.choice([_pair(dice, 0, 2), _pair(dice, 0, 1), "same", "valid", "full"])
    return _sometimes(dice, stride=_pair(dice, 1, 3), padding=padding)


def _dilated(dice):
    return _window(dice) | _sometimes(dice, **_sometimes(dice, dilation=_pair(dice, 1, 3)))


def _pool(dice):
    layer = {"pool": dice.choice(["max", "average", "min"])}
    if dice.random() < 0.1:
        return layer | {"size": "all"}
    return layer | {"size": _pair(dice, 1, 3)} | _window(dice)


def random_network(dice):
    """Of images, or of sequences."""
    layers = []
    if dice.random() < 0.7:
        shape = [dice.randint(1, 40), dice.randint(1, 40), 2 * dice.randint(1, 3)]
        for _ in range(dice.randint(1, 4)):
            conv = {"conv": 2 * dice.randint(1, 9), "size": _pair(dice, 1, 5)} | _dilated(dice)
            conv |= _sometimes(dice, groups=2, bias=False)
            layers.append(dice.choice([conv, conv, _pool(dice), _pool(dice), {"batch_norm": True}]))
        layers += dice.choice([[], [{"flatten": True}]])
    else:
        shape = [dice.randint(1, 20), dice.randint(1, 20)]
        if dice.random() < 0.4:
            shape, layers = shape[:1], [{"embedding": dice.randint(1, 30), "vocabulary": dice.randint(2, 900)}]
        for sequence in dice.choice([[False], [True], [True, False]]):
            biases = dice.choice([{}, {"biases": 2}, {"bias": False}])
            cell = {dice.choice(list(GATES)): dice.randint(1, 20), "sequence": sequence}
            layers.append(cell | biases | _sometimes(dice, bidirectional=True))
    dense = {"dense": dice.randint(1, 12)} | _sometimes(dice, bias=False)
    return {"algorithm": "shapes", "input": shape, "layers": [*layers, dense]} | _sometimes(dice, round_up=True)


def random_convolution(dice):
    def numbers(*shape):
        return [numbers(*shape[1:]) for _ in range(shape[0])] if shape else dice.randint(-8, 8) / 4

    channels, layers = dice.randint(1, 3), []
    image = numbers(channels, dice.randint(1, 7), dice.randint(1, 7))
    for _ in range(dice.randint(1, 3)):
        layer = _pool(dice)
        if dice.random() < 0.55:
            filters = dice.randint(1, 2)
            layer = {"kernels": numbers(filters, channels, dice.randint(1, 3), dice.randint(1, 3))} | _dilated(dice)
            layer |= _sometimes(dice, flip=True, bias=numbers(dice.choice([1, filters])))
            channels = filters
        layers.append(layer | _sometimes(dice, activation=dice.choice(list(ACTIVATIONS))))
    return {"algorithm": "convolution", "input": image, "layers": layers} | _sometimes(dice, round_up=True)
