"""Why a run stopped, and what that does and does not prove."""

from __future__ import annotations

from nnstep.core.text import SPACE, Phrase, counted, join, say
from nnstep.page.blocks import Note
from nnstep.subjects.networks.lesson.context import Context
from nnstep.subjects.networks.lesson.verification import still_wrong, wrong_samples


def why_stopped(context: Context) -> Note:
    end, plan = context.run.last, context.model.plan
    steps = counted(end.step - context.model.first_step, "step", "steps", "步")
    counts = [counted(end.epoch - 1, "epoch", "epochs", "轮"), steps]
    counts += [counted(end.updates, "update", "updates", "次调整")] * context.names.one_layer
    after = join(counts)
    if not context.network.learns and end.stopped == "epochs":
        return Note(say("Every sample has been run forward.", "全部样本的前向计算已完成。"))
    if not plan.epochs:
        return Note(
            say("With 0 epochs nothing is trained: the weights are as given.", "轮数为 0，不做训练，权值保持原样。")
        )
    if end.stopped == "converged":
        return Note(
            say(
                "Converged after {after}: every sample is right.", "经过 {after}后收敛：全部样本输出正确。", after=after
            ),
            "right",
            True,
        )
    if end.stopped == "loss":
        return Note(
            say("The loss reached its goal after {after}.", "经过 {after}，误差达到了目标。", after=after),
            "right",
            True,
        )
    if end.stopped == "diverged":
        return Note(_diverged(context), "wrong", True)
    if end.stopped == "interrupted":
        return Note(
            say(
                "Interrupted after {steps}. This is the result so far.",
                "运行到第 {steps}时被中断，以下是到此为止的结果。",
                steps=steps,
            ),
            "wrong",
            True,
        )
    if not plan.verifies and plan.until_loss is None:
        return Note(
            say(
                "Stopped after {after}: all that the scenario asks for.",
                "已按设定的轮数训练完毕，共 {after}。",
                after=after,
            ),
            reveals=True,
        )
    if not plan.verifies:
        text = say(
            "Stopped after {after}, short of the goal for the loss. More epochs may reach it.",
            "经过 {after}后停止，误差尚未达到目标；可以增加轮数再试。",
            after=after,
        )
        return Note(text, "wrong", True)
    wrong = still_wrong(wrong_samples(context, end))
    sentences: list[Phrase] = [
        say("Not converged after {after}; {wrong}.", "经过 {after}仍未收敛，{wrong}。", after=after, wrong=wrong)
    ]
    if end.stopped == "cycle":
        sentences += _cycle(context)
    elif end.stopped == "repeats":
        sentences.append(
            say(
                "One epoch made over {n} updates: is the rate too small?",
                "一轮之内调整了 {n} 次以上，学习率是否太小？",
                n=f"{context.model.plan.most_repeats:,}",
            )
        )
    else:
        sentences.append(
            say(
                "The limit on epochs was reached, which proves nothing either way.",
                "只是达到了轮数上限，不能据此判断样本是否线性可分。",
            )
        )
    return Note(join(sentences, SPACE), "wrong", True)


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


def _cycle(context: Context) -> list[Phrase]:
    model, layer = context.model, context.layers[0]
    sentences: list[Phrase] = [
        say(
            "The weights are again those with which epoch {n} began, so the same cycle would repeat for ever.",
            "权值又回到了第 {n} 轮开始时的值，继续训练只会永远循环下去。",
            n=context.run.cycle_start,
        )
    ]
    # The convergence theorem needs exact work, every sample presented, and a signal for every error.
    zero_targets = (model.samples.d == 0).any() and (
        context.keys.signal == "target" or context.keys.dead_zone is not None
    )
    if model.by_hand or model.pins or zero_targets or set(model.plan.order) != set(model.plan.training):
        return sentences
    if "offset" in layer.learned:
        proof = say(
            "A perceptron always converges when a line or plane separates the classes, "
            "so none does: the samples are not linearly separable.",
            "根据感知器收敛定理，线性可分的样本必定收敛，所以这组样本线性不可分。",
        )
    else:
        proof = say(
            "So no weights put each sample strictly on its own side, unless a bias or threshold is learned too.",
            "可见在不学习偏置或阈值的情况下，任何权值都不能把各样本严格地分到正确的一侧。",
        )
    return [*sentences, proof]
