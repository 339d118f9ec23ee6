"""The mistakes that students make with one-layer rules and networks. They serve `check` and `slip`."""

from __future__ import annotations

from dataclasses import dataclass, replace

from nnstep.core.text import Text, say
from nnstep.subjects.networks.training import rewrites as r
from nnstep.subjects.networks.training.model import Model
from nnstep.subjects.networks.training.rewrites import Rewriting
from nnstep.subjects.networks.training.site import Scene, Site
from nnstep.subjects.networks.training.tracer import Tracer
from nnstep.terms.term import Quantity, Term

MOST_REPEATS = 50
"""With a slip, repeating a sample may never make it right."""


@dataclass(frozen=True)
class Slip:
    mistake: Text
    remedy: Text
    rewriting: Rewriting | None
    """None for the slip that changes no formula, but takes each sample once."""
    local: bool = True
    """Whether it can be made at one step of a right run, without the steps before."""

    def rewritten(self, scene: Scene, tracer: Tracer, quantity: Quantity) -> Term | None:
        if self.rewriting is None or quantity.definition is None:
            return None
        return self.rewriting(Site(scene, tracer, quantity, quantity.definition))

    def made_in(self, scene: Scene, model: Model) -> Model:
        """The model of someone who makes this slip throughout."""
        own = replace(scene, starts={})

        def slip(tracer: Tracer, quantity: Quantity) -> Term:
            assert quantity.definition is not None
            return self.rewritten(own, tracer, quantity) or quantity.definition

        on_change = model.plan.on_change if self.rewriting else ""
        return replace(model, slip=slip, plan=replace(model.plan, on_change=on_change, most_repeats=MOST_REPEATS))


def applicable(scene: Scene, model: Model) -> list[str]:
    """The slips that change the working of this model's first update."""
    tracer = Tracer(model, model.start, model.samples, model.batches(1)[0], model.first_step, "unknown")
    model.network.learn(tracer.state, tracer.batch, tracer.hook)
    steps = range(model.first_step + 1, tracer.last_step + 1)
    values, own = [value for step in steps for value in tracer.values(step)], replace(scene, starts={})
    return [
        name
        for name, slip in SLIPS.items()
        if any(slip.rewritten(own, tracer, value) for value in values)
        or (slip.rewriting is None and model.plan.on_change == "repeat")
    ]


_AS_PRINTED = say(
    "This exercise follows the one printed at the top of its lesson.", "本题采用的约定列在讲解的开头，请以它为准。"
)

SLIPS = {
    "threshold-added": Slip(
        say("The threshold was added, as a bias is.", "把阈值当成偏置加上了。"),
        say("Subtract it: net = w·x − θ.", "阈值应当减去：net = w·x − θ。"),
        r.threshold_added,
    ),
    "bias-subtracted": Slip(
        say("The bias was subtracted, as a threshold is.", "把偏置当成阈值减去了。"),
        say("Add it to the weighted sum.", "偏置应当加到加权和上。"),
        r.bias_subtracted,
    ),
    "bias-left-out": Slip(
        say("The bias or threshold was left out of the net.", "净输入中漏掉了偏置或阈值。"),
        say(
            "After the weighted sum, add the bias or subtract the threshold.",
            "求出加权和之后，还要加上偏置或减去阈值。",
        ),
        r.bias_left_out,
    ),
    "transposed-weights": Slip(
        say("The weight matrix was read transposed.", "把权值矩阵的行和列看反了。"),
        say("A unit's net takes the weights that lead into it.", "一个单元的净输入要用指向该单元的权值。"),
        r.transposed_weights,
    ),
    "exponent-sign": Slip(
        say("The sigmoid was worked with e^net.", "Sigmoid 函数中用了 e^net。"),
        say("The exponent is −net, so a larger net gives a larger output.", "指数应为 −net：净输入越大，输出越大。"),
        r.exponent_sign,
    ),
    "tanh-for-bipolar": Slip(
        say("tanh was used for the bipolar sigmoid.", "把双极性 Sigmoid 函数当成了 tanh。"),
        say("It is tanh of half the net, and its slope is ½(1 − o²).", "它等于 tanh(net/2)，导数为 ½(1 − o²)。"),
        r.tanh_for_bipolar,
    ),
    "at-zero": Slip(
        say(
            "Another convention was used: the other output at net = 0.",
            "用了另一种约定：净输入为 0 时取了另一侧的输出。",
        ),
        say(
            "Books differ here. The scenario's `at_zero` decides.", "各教材对此规定不一，请以场景中的 `at_zero` 为准。"
        ),
        r.at_zero,
    ),
    "error-reversed": Slip(
        say("Target and output were subtracted the wrong way round.", "期望输出与实际输出相减的顺序反了。"),
        say(
            "Keep the formula's order, or the weights move the wrong way.",
            "请按公式中的顺序相减，否则权值会朝反方向调整。",
        ),
        r.error_reversed,
    ),
    "delta-sign": Slip(
        say("Another convention was used: δ has the opposite sign.", "用了另一种约定：δ 的符号相反。"),
        _AS_PRINTED,
        r.delta_sign,
    ),
    "output-slope-left-out": Slip(
        say("The activation's slope was left out of the output's signal.", "输出层的误差信号漏乘了激活函数的导数。"),
        say(
            "Multiply the error by f′(net); for a sigmoid that is o(1 − o).",
            "误差还要乘以 f′(net)，对 Sigmoid 函数即 o(1 − o)。",
        ),
        r.slope_left_out("signal"),
    ),
    "sigmoid-twice": Slip(
        say("In the slope, the activation was applied to the output again.", "求导数时，对输出又作用了一次激活函数。"),
        say("The output is f(net) already: put it in as it is.", "输出本身就是 f(net)，直接代入即可。"),
        r.sigmoid_twice,
    ),
    "slope-from-net": Slip(
        say("The slope was worked from the net.", "求导数时代入的是净输入。"),
        say("Use the output: o(1 − o), not net(1 − net).", "应当代入输出：是 o(1 − o)，而不是 net(1 − net)。"),
        r.slope_from_net,
    ),
    "stray-two": Slip(
        say("There is a stray factor 2.", "多乘了一个 2。"),
        say(
            "The 2 from the square counts once, and a ½ in the loss cancels it.",
            "平方求导得到的 2 只出现一次，误差函数中若有 ½ 则正好抵消。",
        ),
        r.stray_two,
    ),
    "loss-factor": Slip(
        say("Another convention was used: the loss differs by a factor ½.", "用了另一种约定：误差函数相差一个系数 ½。"),
        _AS_PRINTED,
        r.loss_factor,
    ),
    "factor-two-lost": Slip(
        say("The factor 2 was lost.", "漏掉了系数 2。"),
        say("With outputs of ±1, a wrong output gives d − o = ±2.", "输出为 ±1 时，输出错误则 d − o = ±2。"),
        r.factor_two_lost,
    ),
    "update-when-right": Slip(
        say("The weights were changed for a sample that was right.", "样本的输出已经正确，却仍调整了权值。"),
        say("When the output equals the target, nothing changes.", "实际输出等于期望输出时，权值保持不变。"),
        r.update_when_right,
    ),
    "lms-thresholded": Slip(
        say("The error was measured after the threshold.", "用阈值函数的输出计算了误差。"),
        say("LMS measures it at the net: d − net.", "LMS 规则按净输入计算误差：d − net。"),
        r.lms_thresholded,
    ),
    "updated-weights": Slip(
        say("The error was sent back through the updated weights.", "反向传播误差时用了更新后的权值。"),
        say(
            "Find every δ with the old weights, and only then change them.",
            "应先用原来的权值求出所有的 δ，再调整权值。",
        ),
        r.updated_weights,
    ),
    "hidden-slope-left-out": Slip(
        say("The activation's slope was left out of a hidden δ.", "隐层的 δ 漏乘了激活函数的导数。"),
        say(
            "Multiply the error that comes back by the hidden unit's own f′(net).",
            "传回的误差还要乘以该隐单元自己的 f′(net)。",
        ),
        r.slope_left_out("hidden"),
    ),
    "weight-left-out": Slip(
        say("The weight was left out of a hidden δ.", "隐层的 δ 漏乘了权值。"),
        say(
            "Multiply each later δ by the weight that it comes back through.",
            "后一层的每个 δ 都要乘以它传回时经过的权值。",
        ),
        r.weight_left_out,
    ),
    "one-path": Slip(
        say("The error was sent back along one path only.", "误差只沿一条路径传回。"),
        say("Sum δ·w over every unit that this one feeds.", "要对该单元连向的所有单元求 δ·w 之和。"),
        r.one_path,
    ),
    "transposed-backward": Slip(
        say("The error was sent back through the transposed matrix.", "反向传播时把权值矩阵的行和列用反了。"),
        say("A hidden δ takes the weights that lead out of its unit.", "隐单元的 δ 要用从该单元发出的权值。"),
        r.transposed_backward,
    ),
    "rate-left-out": Slip(
        say("The learning rate was left out.", "漏乘了学习率。"),
        say("Multiply each change by it.", "每个调整量都要乘以学习率。"),
        r.rate_left_out,
    ),
    "output-as-input": Slip(
        say("The unit's own output was used as its input.", "把单元自己的输出当成了它的输入。"),
        say("A weight's change takes the value that enters that weight.", "权值的调整量要乘以该权值输入端的值。"),
        r.output_as_input,
    ),
    "threshold-as-bias": Slip(
        say("The threshold was moved as a bias is.", "按偏置的方向调整了阈值。"),
        say("Its input is −1, so it moves the opposite way.", "阈值对应的输入是 −1，调整方向与偏置相反。"),
        r.threshold_as_bias,
    ),
    "bias-not-trained": Slip(
        say("The bias or threshold was not changed.", "没有调整偏置或阈值。"),
        say("It is learned like a weight, with an input of 1 or −1.", "它和权值一样要调整，对应的输入是 1 或 −1。"),
        r.bias_not_trained,
    ),
    "change-subtracted": Slip(
        say("The change was subtracted.", "把调整量减去了。"),
        say("Add it: its sign is in it already.", "调整量本身已带符号，应当加上。"),
        r.change_subtracted,
    ),
    "momentum-left-out": Slip(
        say("The momentum was left out.", "漏掉了动量项。"),
        say("Add the momentum times the last change.", "还要加上动量系数与上一次调整量的乘积。"),
        r.momentum_left_out,
    ),
    "sum-for-mean": Slip(
        say("The batch's changes were summed.", "把一批样本的调整量直接相加了。"),
        say("Here they are averaged: divide by the number of samples.", "本题要取平均，应再除以样本数。"),
        r.sum_for_mean,
    ),
    "mean-for-sum": Slip(
        say("The batch's changes were averaged.", "对一批样本的调整量取了平均。"),
        say("Here they are summed.", "本题应当直接相加。"),
        r.mean_for_sum,
    ),
    "stale-weights": Slip(
        say("The net was worked with the weights from the start of the epoch.", "计算净输入时仍用了本轮开始时的权值。"),
        say("Each step uses the weights that the step before left.", "每一步都要用上一步调整后的权值。"),
        r.stale_weights,
        local=False,
    ),
    "samples-for-steps": Slip(
        say("Samples were counted where steps were meant.", "把样本的序号当成了步号。"),
        say(
            "After a change the same sample is tried again, and that is a step too.",
            "调整权值后要再次输入同一个样本，这也算一步。",
        ),
        None,
        local=False,
    ),
}
