"""The keys of `som` and `lvq`."""

from __future__ import annotations

from fractions import Fraction
from typing import Annotated, Any

from nnstep.reading import printed
from nnstep.reading.samples import PREDICT, SAMPLES, Sample, Samples, predictions, samples
from nnstep.reading.tables.dataset import Dataset
from nnstep.reading.tables.keys import SampleKeys
from nnstep.toolkit import HandKeys, key, say
from nnstep.toolkit import fields as f

MOST_UNITS, MOST_WEIGHTS, MOST_STEPS = 400, 4000, 200_000


def _samples(value: Any) -> Dataset:
    """As a network's; but a sample may be just its x, and its d may be the name of a class."""
    if isinstance(value, str) or (isinstance(value, list) and value and dict not in map(type, value)):
        return Dataset(predictions(value), ("samples",))
    entries = [entry for entry in value if isinstance(entry, dict)] if isinstance(value, list) else []
    targets = [(entry, name) for entry in entries for name in entry if Sample.own_name(name, entry) == "d"]
    labels = sorted({entry[name] for entry, name in targets if isinstance(entry[name], str) and entry[name]})
    if len(entries) < len(value) or all(printed.number(label) is not None for label in labels):
        return Dataset(samples(value), ("samples",))

    def coded(entry: dict[str, Any]) -> dict[str, Any]:
        return entry | {
            k: str(labels.index(v)) for k, v in entry.items() if v in labels and Sample.own_name(k, {}) == "d"
        }

    return Dataset(samples([*map(coded, entries)]), ("samples",), labels=labels)


def _decay(value: Any) -> Fraction:
    if not 0 < (factor := f.number(value)) <= 1:
        f.expected(say("a number above 0 and at most 1", "大于 0 且不超过 1 的数"), value, "0.5")
    return factor


def _radii(value: Any) -> tuple[Fraction, ...]:
    if min(radii := f.vector(value)) < 0:
        f.expected(say("a number that is 0 or more", "不小于 0 的数"), value, "1, [2, 1, 0]")
    return radii


class CompetitiveKeys(HandKeys):
    weights: f.Rows = key(
        [],
        say(
            "A row a unit. Without it, the units start at some of the samples.",
            "每行一个神经元；不写则以部分样本为初值。",
        ),
        also="w W(0) 权值 初始权值",
    )
    samples: Annotated[Dataset | None, f.reading(_samples, {"anyOf": [SAMPLES.schema, PREDICT.schema]})] = key(
        None, say("Each has its inputs `x`, and may have its class `d`.", "x 是输入，d 是样本的类别。"), also="样本"
    )
    data: SampleKeys | None = key(None, "A file of samples, in place of `samples`. Its `target` has the classes.")
    learning_rate: f.Positive = key(
        ..., say("The share of the way to x that a unit moves.", "学习率：每次向 x 移动的比例。"), also="η lr 学习率"
    )
    epochs: Annotated[int, f.counting(0, MOST_STEPS)] = key(
        1, say("The passes through the samples. Default 1.", "训练的轮数，默认为 1。")
    )
    decay: Annotated[Fraction, f.reading(_decay, f.NUMBER_SCHEMA)] = key(
        Fraction(1), say("Multiplies η after each epoch.", "每轮之后 η 乘以这个数。"), also="衰减"
    )
    winner: Annotated[
        str, f.choosing("distance", "dot", also={"distance": ("nearest", "距离"), "dot": ("内积", "点积")})
    ] = key(
        "distance",
        say(
            "The least `distance` wins (the default), or the greatest `dot` product.",
            "distance 为距离最小者获胜；dot 为内积最大者获胜。",
        ),
    )
    distance: Annotated[str, f.choosing("squared", "euclidean")] = key(
        "squared", "Distances are left `squared` (the default), or have their root taken: `euclidean`."
    )
    normalize: f.Flag = key(
        False, say("Keep inputs and weights at length 1.", "把输入和权向量归一化为单位向量。"), also="normalise 归一化"
    )
    predict: Annotated[Samples | None, PREDICT] = key(None, "Inputs whose winners are found with the final weights.")
    shuffle: f.Flag = key(False, "Take the samples in a new order in each epoch.")
    seed: Annotated[int, f.counting(0, 10**12)] = key(0, "Decides shuffling, and the samples at which a map starts.")

    @property
    def measure(self) -> str:
        return "dot" if self.winner == "dot" else self.distance


class SomKeys(CompetitiveKeys):
    """Keys of `som`."""

    radius: Annotated[tuple[Fraction, ...], f.reading(_radii, f.one_or_list(f.NUMBER_SCHEMA))] = key(
        (Fraction(0),),
        say(
            "Units this near to the winner move too. Default 0. A list has one an epoch, and its last stays.",
            "邻域半径：与获胜神经元相距不超过它的神经元也调整。写成列表则每轮一个。",
        ),
        also="R 邻域半径",
    )
    grid: f.Sides = key(
        (), say("`[rows, columns]`. By default the units lie in a line.", "[行数, 列数]；默认排成一行。")
    )
    units: Annotated[int, f.counting(2, MOST_UNITS)] = key(0, "How many lie in the line, if there are no `weights`.")
    neighbourhood: Annotated[str, f.choosing("square", "diamond", "gaussian")] = key(
        "square",
        "`square` (the default) counts a diagonal step as 1, and `diamond` as 2. "
        "With `gaussian` every unit moves, by less the farther it lies, and the radius is σ.",
        also="neighborhood 邻域",
    )


class LvqKeys(CompetitiveKeys):
    """Keys of `lvq`."""

    classes: f.Names = key(
        [], say("Each unit's class. Default: one unit for each class.", "各神经元所属的类别。"), also="类别"
    )
