"""The key `slip`: a scenario's model, with a mistake made on purpose."""

from __future__ import annotations

from nnstep.core.problem import Fault, Problem
from nnstep.core.text import SPACE, Phrase, join, say
from nnstep.subjects.networks.reading.setup import Setup
from nnstep.subjects.networks.training.model import Model
from nnstep.subjects.networks.training.site import Scene
from nnstep.subjects.networks.training.slips import SLIPS, applicable


def scene_of(setup: Setup) -> Scene:
    return Scene(setup.algorithm, setup.keys.loss if setup.descends else "", {})


def with_slip(setup: Setup) -> tuple[Model, Phrase]:
    """The scenario's model, and what it does wrong."""
    if not (name := setup.keys.slip):
        return setup.model, ""
    scene, slip = scene_of(setup), SLIPS[name]
    if name not in (names := applicable(scene, setup.model)):
        cause = say(
            "The slip `{name}` cannot be made in this scenario.", "这个场景中不会出现 `{name}` 这种错误。", name=name
        )
        remedy = say("These can: {names}.", "可用的有：{names}。", names=join(names))
        raise Problem(Fault(cause, remedy if names else say("Remove it.", "请删去它。"), ("slip",)))
    return slip.made_in(scene, setup.model), join((slip.mistake, slip.remedy), SPACE)
