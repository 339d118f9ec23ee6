"""`Position` under the name by which the benchmarks import it."""

from nnstep.presenter.position import Position

Talk = Position
