"""Why a run stopped, and what that does and does not prove."""

from __future__ import annotations

from collections.abc import Iterator

from nnstep.core.text import SPACE, Phrase, counted, join, say
from nnstep.page.blocks import Note
from nnstep.page.figures import Tone
from nnstep.subjects.networks.lesson.context import Context
from nnstep.subjects.networks.lesson.verification import still_wrong, wrong_samples


def why_stopped(context: Context) -> Note:
    if not context.network.learns and context.run.last.stopped == "epochs":
        return Note(say("Every sample has been run forward.", "全部样本的前向计算已完成。"))
    if not context.model.plan.epochs:
        text = say("With 0 epochs nothing is trained: the weights are as given.", "轮数为 0，不做训练，权值保持原样。")
        return Note(text)
    return Note(*_outcome(context), reveals=True)


def _outcome(context: Context) -> tuple[Phrase, Tone]:
    end, plan = context.run.last, context.model.plan
    steps = counted(end.step - context.model.first_step, "step", "steps", "步")
    counts = [counted(end.epoch - 1, "epoch", "epochs", "轮"), steps]
    if context.names.one_layer:
        counts.append(counted(end.updates, "update", "updates", "次调整"))
    n = join(counts)
    if end.stopped == "converged":
        return say("Converged after {n}: every sample is right.", "经过 {n}后收敛：全部样本输出正确。", n=n), "right"
    if end.stopped == "loss":
        return say("The loss reached its goal after {n}.", "经过 {n}，误差达到了目标。", n=n), "right"
    if end.stopped == "diverged":
        return _diverged(context), "wrong"
    if end.stopped == "interrupted":
        return say(
            "Interrupted after {n}. This is the result so far.", "运行到第 {n}时被中断，以下是到此为止的结果。", n=steps
        ), "wrong"
    if plan.verifies:
        wrong = still_wrong(wrong_samples(context, end))
        text = say("Not converged after {n}; {wrong}.", "经过 {n}仍未收敛，{wrong}。", n=n, wrong=wrong)
        return join([text, *_why_not_converged(context)], SPACE), "wrong"
    if plan.until_loss is None:
        text = say("Trained for {n}.", "共训练 {n}。", n=n)
        return text, "plain"
    return say(
        "Stopped after {n}, short of the goal for the loss. More epochs may reach it.",
        "经过 {n}后停止，误差尚未达到目标；可以增加轮数再试。",
        n=n,
    ), "wrong"


def _why_not_converged(context: Context) -> Iterator[Phrase]:
    if context.run.last.stopped == "cycle":
        yield from _cycle(context)
    elif context.run.last.stopped == "repeats":
        n = f"{context.model.plan.most_repeats:,}"
        yield say(
            "One epoch made over {n} updates: is the rate too small?",
            "一轮之内调整了 {n} 次以上，学习率是否太小？",
            n=n,
        )
    else:
        yield say(
            "The limit on epochs was reached, which proves nothing either way.",
            "只是达到了轮数上限，不能据此判断样本是否线性可分。",
        )


def _diverged(context: Context) -> Phrase:
    end = context.run.last
    step = end.step + len(end.batch)
    if not context.network.learns:
        return say("The values overflow at step {n}.", "第 {n} 步的数值溢出。", n=step)
    cause = say(
        "The learning rate is probably too large: try a tenth of it, or scale the inputs.",
        "多半是学习率过大：可以试试把它缩小到十分之一，或对输入做缩放。",
    )
    if context.setup.algorithm == "hebb":
        cause = say("Nothing in Hebb's rule holds the weights back.", "Hebb 规则本身对权值的增长没有任何限制。")
    return say(
        "Diverged at step {n}, where a value passes 10^15; the weights are those from before it. {cause}",
        "在第 {n} 步发散：数值超过了 10^15，下面给出的是此前的权值。{cause}",
        n=step,
        cause=cause,
    )


def _cycle(context: Context) -> Iterator[Phrase]:
    model, keys = context.model, context.keys
    yield say(
        "The weights are again those with which epoch {n} began, so the same cycle would repeat for ever.",
        "权值又回到了第 {n} 轮开始时的值，继续训练只会永远循环下去。",
        n=context.run.cycle_start,
    )
    # The convergence theorem needs exact work, every sample presented, and a signal for every error.
    zero_targets = (model.samples.d == 0).any() and (keys.signal == "target" or keys.dead_zone is not None)
    if model.by_hand or model.pins or zero_targets or set(model.plan.order) != set(model.plan.training):
        return
    if context.show.has_contest and keys.rival == "all" and "offset" not in context.layers[0].learned:
        return  # The theorem is for one rival at a time. With a learned bias, a cycle can have no more.
    if "offset" in context.layers[0].learned:
        yield say(
            "A perceptron always converges when a line or plane separates the classes, "
            "so none does: the samples are not linearly separable.",
            "根据感知器收敛定理，线性可分的样本必定收敛，所以这组样本线性不可分。",
        )
    else:
        yield say(
            "So no weights put each sample strictly on its own side, unless a bias or threshold is learned too.",
            "可见在不学习偏置或阈值的情况下，任何权值都不能把各样本严格地分到正确的一侧。",
        )
