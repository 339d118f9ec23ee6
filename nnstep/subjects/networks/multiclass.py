"""The multi-class perceptron: a row of weights for each class, of which the largest net wins.

It is a one-layer rule, Δw = η·r·x. The right class has r = 1 unless it wins. A rival is another class whose net is at
least as large, and has r = −1. The target dⱼ is 1 for the right class and 0 for the others.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache

from nnstep.subjects.networks.activations import LARGEST, Activation, largest
from nnstep.subjects.networks.losses import Signal
from nnstep.terms.functions import AT_MOST, BELOW, EQUALS
from nnstep.terms.grid import Matrix, added, column_sums, each, plainer, rows_of, stack
from nnstep.terms.term import ONE, Term, apply, lift

MOST_CLASSES = 50


def every_rival(net: Matrix, d: Matrix) -> Matrix:
    """1 for each class that ties or beats the right one."""
    return (1 - d) * each(AT_MOST, column_sums(d * net), net)


def best_rival(net: Matrix, d: Matrix) -> Matrix:
    """1 for the strongest of those; of equals, for the first."""
    nets, wrong = rows_of(net), rows_of(1 - d)

    def is_best(j: int) -> Matrix:
        leads = wrong[j] * each(AT_MOST, largest(nets[:j] + nets[j + 1 :]), nets[j])
        earlier = [wrong[k] * each(EQUALS, nets[k], nets[j]) for k in range(j)]
        return leads * each(EQUALS, added(earlier), 0) if earlier else leads

    return stack([is_best(j) for j in range(len(nets))])


@cache
def contest_signal(*, best: bool) -> Signal:
    def signal(f: Activation, net: Matrix, out: Matrix, d: Matrix) -> Matrix:
        def for_known_class(j: int, sample: int) -> Term | None:
            """The same, with no need of d."""
            nets = [net.at(k, sample) for k in range(net.shape[0])]
            right = next((k for k in range(len(nets)) if d.at(k, sample).value == 1), None)
            if right is None:
                return None
            if j == right:
                return ONE - lift(out.at(j, sample))
            return -(_leads(nets, j, right) if best else apply(AT_MOST, nets[right], nets[j]))

        return plainer(d * (1 - out) - (best_rival if best else every_rival)(net, d), for_known_class)

    return signal


def _leads(nets: Sequence[Term], j: int, right: int) -> Term:
    """Class j must beat each earlier rival, and at least tie with the rest."""
    earlier = [net for k, net in enumerate(nets[:j]) if k != right]
    rest = [net for k, net in enumerate(nets) if k > j or k == right]
    ties = apply(AT_MOST, _top(rest), nets[j])
    return apply(BELOW, _top(earlier), nets[j]) * ties if earlier else ties


def _top(nets: Sequence[Term]) -> Term:
    return apply(LARGEST, *nets) if nets[1:] else nets[0]
