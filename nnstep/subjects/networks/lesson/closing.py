"""How a lesson ends: why it stopped, the weights, how well they do, and any predictions."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from nnstep.core.maths import Maths, Numeral, chain
from nnstep.core.text import Phrase, counted, say
from nnstep.page.blocks import Block, Column, Equation, Note, Row, Section, Table
from nnstep.page.working import working_table
from nnstep.subjects.networks.hook import PARAMETERS
from nnstep.subjects.networks.lesson import remarks
from nnstep.subjects.networks.lesson.course import Course, equals, vector
from nnstep.subjects.networks.lesson.plots import final_boundary, loss_curve
from nnstep.subjects.networks.lesson.scores import classes_of, score_blocks
from nnstep.subjects.networks.lesson.steps import forward_values
from nnstep.subjects.networks.lesson.stopping import why_stopped
from nnstep.subjects.networks.lesson.summary import epoch_table
from nnstep.subjects.networks.lesson.verification import matrix_product
from nnstep.subjects.networks.lesson.weights import weight_tables
from nnstep.subjects.networks.training.tracer import Tracer
from nnstep.terms.term import Quantity

MOST_SAMPLES, MOST_EPOCHS, MOST_TERMS, MOST_PREDICTIONS = 16, 12, 8, 8
RESULT, PREDICTIONS = say("Result", "结果"), say("Predictions", "预测")
VERIFICATION, AGAIN = say("Verification", "检验"), say("With the new weights", "用新权值再算一遍")


def closing(course: Course, *, whole: bool) -> list[Section]:
    status, verifies = course.parameters(course.run.last), course.model.plan.verifies
    sections = [Section(RESULT, list(_result(course, whole)), status=status)]
    if check := list(matrix_product(course, course.run.last) if verifies else pass_again(course)):
        sections.insert(0, Section(VERIFICATION if verifies else AGAIN, check, status=status))
    if course.predicted:
        sections.append(Section(PREDICTIONS, list(predictions(course, whole)), status=status))
    return sections


def final_pass(course: Course) -> Tracer | None:
    """The samples run through the final weights, where they are few enough to work by hand."""
    samples = course.model.samples
    if len(samples) > MOST_SAMPLES or not course.network.learns or course.overflows:
        return None
    labels = [str(index + 1) if len(samples) > 1 else "" for index in course.everyone]
    return course.run.trace_forward(course.run.last, samples, course.everyone, labels)


def final_values(course: Course) -> Iterator[Quantity]:
    """The final weights, and what is worked out with them."""
    end, passes = course.run.last, [final_pass(course), course.predicted]
    carried = Tracer(course.model, end.state, course.model.samples, (0,), end.step, end.backend.numbers).state
    grids = (grid for (slot, _), grid in carried.items() if slot in (*PARAMETERS, "alpha"))
    cells = (grid.cell(*place) for grid in grids for place in np.ndindex(grid.shape))
    weights = (replace(cell, step="final", definition=cell) for cell in cells if isinstance(cell, Quantity))
    worked = (value for tracer in passes if tracer for value in tracer.values("final"))
    return itertools.chain(weights, (v for v in worked if v.role != "loss" or course.model.reports_loss))


def pass_again(course: Course) -> Iterator[Block]:
    """After a single update on a single sample, the working that shows what it gained."""
    single = course.run.last.step - course.model.first_step == 1 == len(course.model.samples)
    if single and course.model.reports_loss and (tracer := final_pass(course)):
        yield working_table(forward_values(course, tracer, 0), course.digits)


def _result(course: Course, whole: bool) -> Iterator[Block]:
    run, plan, learns = course.run, course.model.plan, course.network.learns
    yield why_stopped(course)
    ends = list({p.epoch: p for p in (*run.epoch_starts[1:], run.last) if p.epoch > 1 and not p.begun}.values())
    if plan.verifies and run.last.stopped != "converged" and ends:
        yield epoch_table(course, ends[-MOST_EPOCHS:])
    if course.names.one_layer:
        yield Note(say("Final weights: {w}", "最终权值：{w}", w=course.parameters(run.last)), reveals=True)
        yield from _boundary_equation(course)
    if learns and (not course.names.one_layer or max(course.layers[0].size, course.layers[0].width) > 10):
        yield from weight_tables(course, run.last, whole=whole)
    if course.overflows:
        text = say(
            "With these weights a value overflows, so there are no outputs to show.",
            "用这组权值计算时数值溢出，因此无法给出输出。",
        )
        yield Note(text, "wrong", True)
        return
    if course.model.reports_loss:
        yield from _loss(course)
    classes = classes_of(course)
    yield from outputs_table(course)
    if classes and (course.keys.data or len(course.model.samples) > MOST_SAMPLES):
        yield from score_blocks(classes, classes.of(course.outputs), plan)
    yield from _unreachable(course)
    yield from filter(None, [loss_curve(course)])
    yield from final_boundary(course)


def _loss(course: Course) -> Iterator[Note]:
    run, plan = course.run, course.model.plan
    after = run.assess(run.last, plan.training)[0]
    text: Phrase = say("Total loss: {after}.", "总误差为 {after}。", after=course.numeral(after, "loss"))
    start = run.assess(run.first, plan.training)[0]
    if course.network.learns and plan.epochs:
        before = course.numeral(start, "loss")
        text = say(
            "Total loss: {before} before training, {after} after.",
            "总误差：训练前 {before}，训练后 {after}。",
            before=before,
            after=course.numeral(after, "loss"),
        )
    if plan.held_out:
        held = course.numeral(run.assess(run.last, course.everyone)[0] - after, "loss")
        text = say("{text} On the held-out samples: {held}.", "{text}测试集上为 {held}。", text=text, held=held)
    yield Note(text, reveals=True)
    if after > start and run.last.stopped != "diverged" and not course.model.slip and course.setup.algorithm != "hebb":
        slight = say(
            "The loss grew a little: each update aims only at its own samples.",
            "总误差略有增大，因为每次更新只顾及当前的样本。",
        )
        steep = say(
            "The loss grew: the updates overshoot, so try a smaller learning rate.",
            "总误差反而增大了：权值调整过头，可以试试减小学习率。",
        )
        few = after < 1.2 * start and course.model.plan.batch < len(plan.order)
        yield Note(slight if few else steep, "plain" if few else "wrong", reveals=True)


def outputs_table(course: Course) -> Iterator[Table]:
    """Each sample's outputs, unless they are too many or the lesson has worked them out already."""
    count = len(course.model.samples)
    if count > MOST_SAMPLES or course.model.plan.verifies or (count == 1 and course.network.learns):
        return
    given = course.sample_parts()
    columns = [
        Column(say("Sample", "样本"), "label"),
        *(Column(name, "number") for name, _ in given),
        Column(course.whole_name("output", course.last), "verdict"),
    ]
    rows = [
        Row(
            (
                k + 1,
                *(course.given(values, k) for _, values in given),
                vector([course.numeral(o, "output") for o in outputs]),
            )
        )
        for k, outputs in enumerate(course.outputs.tolist())
    ]
    yield Table(columns, rows, say("Outputs with the final weights", "最终权值下的输出"))


def _unreachable(course: Course) -> Iterator[Note]:
    last, d = course.layers[-1].activation, course.model.samples.d
    bounded = last.name in ("sigmoid", "bipolar-sigmoid", "tanh", "softmax") and course.setup.algorithm != "lms"
    if any(layer.activation.name == "softmax" and layer.size == 1 for layer in course.layers):
        yield Note(
            say(
                "Softmax over one unit always gives 1. Use sigmoid.", "只有一个单元时 softmax 恒为 1，请改用 sigmoid。"
            ),
            "wrong",
        )
    if bounded and course.model.reports_loss and ((d < last.low) | (d > 1)).any():
        text = say(
            "Some targets lie outside {low} to 1, which {f} cannot give. A linear output layer can.",
            "有些期望输出不在 {low} 到 1 之间，{f} 无法达到；可以改用线性输出层。",
            low=course.typed(last.low),
            f=last.name,
        )
        yield Note(text, "wrong")


def _boundary_equation(course: Course) -> Iterator[Block]:
    layer, end = course.layers[0], course.run.last
    if layer.size > 1 or layer.width > MOST_TERMS or not end.state["weight", 1].any():
        return
    terms: list[tuple[str, list[Maths | str]]] = [
        (course.parameter(end, "weight", 1, 0, i).digits, ["·", course.names.read(0, i)]) for i in range(layer.width)
    ]
    if layer.offset:
        digits = course.parameter(end, "offset", 1, 0).digits
        terms.append((digits if layer.offset == "bias" else f"-{digits}".removeprefix("--"), []))
    parts: list[Maths | str] = []
    for digits, factor in terms:
        if (size := digits.lstrip("-")) != "0":
            parts += ["−"] if digits[0] == "-" else ["+"] * bool(parts)
            parts += factor[1:] if size == "1" and factor else [Numeral(size), *factor]
    if layer.activation.threshold or classes_of(course) or not len(course.model.samples.d):
        yield Note(say("The boundary, where the net is 0:", "决策边界（净输入为 0 处）："), reveals=True)
        yield Equation(equals(chain(*parts), Numeral("0")), reveals=True)
    else:  # Targets that are no classes: a fit.
        yield Equation(equals(course.whole_name("net", 1), chain(*parts)), reveals=True)


def predictions(course: Course, whole: bool) -> Iterator[Block]:
    tracer, classes = course.predicted, classes_of(course) if course.setup.dataset.labels else None
    inputs = course.keys.predict
    assert tracer is not None and inputs is not None
    count = len(tracer.indices) if whole else min(len(tracer.indices), MOST_PREDICTIONS)
    for place in range(count):
        typed = [course.typed(inputs.exact(value)) for value in inputs.x[:, place].tolist()]
        x = equals(course.whole_name("given", 0), vector(typed))
        yield working_table(
            forward_values(course, tracer, place), course.digits, say("p{n}: {x}", "p{n}：{x}", n=place + 1, x=x)
        )
        yield from (Note(tie, reveals=True) for tie in remarks.ties(course, tracer, place))
        if classes:
            answer = classes.label(int(classes.of(course.predictions[place : place + 1])[0]))
            yield Note(say("Class: {label}", "类别：{label}", label=answer), reveals=True)
    if more := len(tracer.indices) - count:
        text = say(
            "Not shown: {n}. --steps all shows them.",
            "另有 {n}未显示，可用 --steps all 查看。",
            n=counted(more, "prediction", "predictions", "个预测"),
        )
        yield Note(text, "muted")
