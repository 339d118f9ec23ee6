"""How a lesson ends: why it stopped, the weights, how well they do, and any predictions."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from dataclasses import replace

from nnstep.core.maths import Numeral
from nnstep.core.text import counted, join, say
from nnstep.page.blocks import Block, Column, Equation, Note, Row, Section, Table
from nnstep.page.working import RESULT, not_shown
from nnstep.subjects.networks.hook import PARAMETERS
from nnstep.subjects.networks.lesson import gradients, matrices, remarks
from nnstep.subjects.networks.lesson.context import MOST_SAMPLES, Context
from nnstep.subjects.networks.lesson.matrix_lines import Page
from nnstep.subjects.networks.lesson.plots import loss_curve
from nnstep.subjects.networks.lesson.printer import LONG_VECTOR, equals, vector
from nnstep.subjects.networks.lesson.scores import classes_of, score_blocks
from nnstep.subjects.networks.lesson.steps import forward_values
from nnstep.subjects.networks.lesson.stopping import why_stopped
from nnstep.subjects.networks.lesson.summary import epoch_table
from nnstep.subjects.networks.lesson.verification import matrix_product
from nnstep.subjects.networks.lesson.weights import weight_tables
from nnstep.subjects.networks.training.tracer import Tracer, Units, rows_of
from nnstep.terms.term import Quantity

MOST_EPOCHS, MOST_TERMS, MOST_PREDICTIONS = 12, 8, 8
PREDICTIONS = say("Predictions", "预测")
VERIFICATION, AGAIN = say("Verification", "检验"), say("With the new weights", "用新权值再算一遍")


def closing(context: Context, *, whole: bool, brief: bool) -> list[Section]:
    """With `brief`, what a run of a single step has just shown is not said again."""
    status, verifies = matrices.status(context, context.run.last), context.model.plan.verifies
    sections = [Section(RESULT, list(_result(context, whole, brief)), status=status)]
    if check := list(matrix_product(context, context.run.last) if verifies else pass_again(context)):
        sections.insert(0, Section(VERIFICATION if verifies else AGAIN, check, status=status))
    if context.predicted:
        sections.append(Section(PREDICTIONS, list(predictions(context, whole)), status=status))
    return sections


def final_values(context: Context, units: Units | None = None) -> Iterator[Quantity]:
    """The final weights, and what is worked out with them."""
    end, passes = context.run.last, [context.final_pass, context.predicted]
    carried = Tracer(context.model, end.state, context.model.samples, (0,), end.step, end.backend.numbers).state
    grids = ((grid, layer) for (slot, layer), grid in carried.items() if slot in (*PARAMETERS, "alpha"))
    cells = (grid.cell(j, i) for grid, n in grids for j in rows_of(grid, n, units) for i in range(grid.shape[1]))
    weights = (replace(cell, step="final", definition=cell) for cell in cells if isinstance(cell, Quantity))
    worked = (value for tracer in passes if tracer for value in tracer.values("final"))
    return itertools.chain(weights, (v for v in worked if v.role != "loss" or context.model.reports_loss))


def pass_again(context: Context) -> Iterator[Block]:
    """After a single update on a single sample, the working that shows what it gained."""
    single = context.run.last.step - context.model.first_step == 1 == len(context.model.samples)
    if single and context.model.reports_loss and (tracer := context.final_pass):
        if context.setup.matrix_view:
            yield from Page(context, tracer).blocks(titled=False)
        else:
            yield context.show.table(forward_values(context, tracer, 0))


def _is_one_section(context: Context) -> bool:
    first, last = context.model.first_step + 1, context.run.last.step
    return last >= first and context.span(first)[-1] == last


def _result(context: Context, whole: bool, brief: bool) -> Iterator[Block]:
    run, plan, learns = context.run, context.model.plan, context.network.learns
    just_shown = brief and _is_one_section(context) and context.model.size <= gradients.MOST_ROWS
    stop = why_stopped(context)
    if context.ends_at_gradients and stop.tone == "plain":
        yield from gradients.result_blocks(context, brief=brief)
        yield from _loss(context)
        yield from _unreachable(context)
        return
    if not (just_shown and context.model.reports_loss and stop.tone == "plain"):
        yield stop
    ends = list({p.epoch: p for p in (*run.epoch_starts[1:], run.last) if p.epoch > 1 and not p.begun}.values())
    if plan.verifies and run.last.stopped != "converged" and ends:
        yield epoch_table(context, ends[-MOST_EPOCHS:])
    if context.names.one_layer:
        yield Note(
            say("Final weights: {w}", "最终权值：{w}", w=context.show.parameters(run.last, learned=True)), reveals=True
        )
        yield from _boundary_equation(context)
    in_a_line = context.names.one_layer and max(context.layers[0].size, context.layers[0].width) <= LONG_VECTOR
    if learns and not in_a_line and not just_shown:
        yield from weight_tables(context, run.last, whole=whole)
    if context.overflows:
        text = say(
            "With these weights a value overflows, so there are no outputs to show.",
            "用这组权值计算时数值溢出，因此无法给出输出。",
        )
        yield Note(text, "wrong", True)
        return
    if context.model.reports_loss:
        yield from _loss(context)
    classes = classes_of(context)
    yield from outputs_table(context)
    if classes and (context.keys.data or len(context.model.samples) > MOST_SAMPLES):
        yield from score_blocks(classes, classes.of(context.outputs), plan)
    yield from _unreachable(context)
    yield from loss_curve(context)
    if len(context.model.samples.x) == 2:  # Only two inputs make a plane.
        from nnstep.subjects.networks.lesson.regions import picture

        yield from picture(context)


def _loss(context: Context) -> Iterator[Note]:
    run, plan = context.run, context.model.plan
    start, after = run.assess(run.first, plan.training)[0], run.assess(run.last, plan.training)[0]
    a, b = context.show.numeral(start, "loss"), context.show.numeral(after, "loss")
    text = say("Total loss: {b}.", "总误差为 {b}。", b=b)
    if context.network.learns and plan.epochs:
        text = say("Total loss: {a} before training, {b} after.", "总误差：训练前 {a}，训练后 {b}。", a=a, b=b)
    if context.model.loss and context.keys.batch_mean and plan.batch >= (n := len(plan.training)) > 1:
        means = [start, after] if context.network.learns and plan.epochs else [after]
        mean = join((context.show.numeral(loss / n, "loss") for loss in means), " → ")
        text = say(
            "{text} Its mean, {j}: {m}.", "{text}平均误差 {j}：{m}。", text=text, j=context.names.plain("cost"), m=mean
        )
    if plan.held_out:
        held = context.show.numeral(run.assess(run.last, context.model.samples.indices)[0] - after, "loss")
        text = say("{text} On the held-out samples: {held}.", "{text}测试集上为 {held}。", text=text, held=held)
    yield Note(text, reveals=True)
    should_fall = run.last.stopped != "diverged" and not context.model.slip and context.setup.algorithm != "hebb"
    if should_fall and after > start:
        slight = say(
            "The loss grew a little: each update aims only at its own samples.",
            "总误差略有增大，因为每次更新只顾及当前的样本。",
        )
        steep = say(
            "The loss grew: the updates overshoot, so try a smaller learning rate.",
            "总误差反而增大了：权值调整过头，可以试试减小学习率。",
        )
        few = after < 1.2 * start and context.model.plan.batch < len(plan.order)
        yield Note(slight if few else steep, "plain" if few else "wrong", reveals=True)


def outputs_table(context: Context) -> Iterator[Table]:
    """Each sample's outputs, unless they are too many or the lesson has worked them out already."""
    count = len(context.model.samples)
    if count > MOST_SAMPLES or context.model.plan.verifies or (count == 1 and context.network.learns):
        return
    if context.ends_at_gradients:
        return
    show = context.show
    columns = [*show.sample_columns("number"), Column(context.names.whole("output", context.last), "verdict")]
    rows = [Row((*show.sample_cells(k), show.outputs(outputs))) for k, outputs in enumerate(context.outputs)]
    yield Table(columns, rows, say("Outputs with the final weights", "最终权值下的输出"))


def _unreachable(context: Context) -> Iterator[Note]:
    """A warning where the output units can never give the targets."""
    last, d = context.layers[-1].activation, context.model.samples.d
    bounded = last.name in ("sigmoid", "bipolar-sigmoid", "tanh", "softmax") and context.setup.algorithm != "lms"
    if any(layer.activation.name == "softmax" and layer.size == 1 for layer in context.layers):
        text = say(
            "Softmax over one unit always gives 1. Use sigmoid.", "只有一个单元时 softmax 恒为 1，请改用 sigmoid。"
        )
        yield Note(text, "wrong")
    if bounded and context.model.reports_loss and ((d < last.low) | (d > 1)).any():
        text = say(
            "Some targets lie outside {low} to 1, which {f} cannot give. A linear output layer can.",
            "有些期望输出不在 {low} 到 1 之间，{f} 无法达到；可以改用线性输出层。",
            low=context.show.typed(last.low),
            f=last.name,
        )
        yield Note(text, "wrong")


def _boundary_equation(context: Context) -> Iterator[Block]:
    layer, end = context.layers[0], context.run.last
    if layer.size > 1 or layer.width > MOST_TERMS or not end.state["weight", 1].any():
        return
    net = context.show.net_of(end, 0)
    if layer.activation.threshold or classes_of(context) or not len(context.model.samples.d):
        boundary = equals(net, Numeral("0"))
        yield Note(say("Decision boundary: {line}", "决策边界：{line}", line=boundary), reveals=True)
    else:  # The targets are not classes, so this is a fitted line.
        yield Equation(equals(context.names.whole("net", 1), net), reveals=True)


def predictions(context: Context, whole: bool) -> Iterator[Block]:
    tracer, classes = context.predicted, classes_of(context) if context.setup.dataset.labels else None
    inputs = context.keys.predict
    assert tracer is not None and inputs is not None
    count = len(tracer.indices) if whole else min(len(tracer.indices), MOST_PREDICTIONS)
    for place in range(count):
        typed = [context.show.typed(inputs.exact(value)) for value in inputs.x[:, place].tolist()]
        x = equals(context.names.whole("given", 0), vector(typed))
        title = say("p{n}: {x}", "p{n}：{x}", n=place + 1, x=x)
        yield context.show.table(forward_values(context, tracer, place), title)
        yield from (Note(tie, reveals=True) for tie in remarks.ties(context, tracer, place))
        if classes:
            answer = classes.label(int(classes.of(context.predictions[place : place + 1])[0]))
            yield Note(say("Class: {label}", "类别：{label}", label=answer), reveals=True)
    if more := len(tracer.indices) - count:
        yield not_shown(counted(more, "prediction", "predictions", "个预测"), "--steps all")
