"""A run: epochs of updates, the reason it stops, and the way back to any step.

One path owns the state, and moves on in strides that depend on the scenario alone. A step that is shown is
replayed from a checkpoint, and never feeds back. Checkpoints are few, so steps cost no memory.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from nnstep.core.numbers import Number
from nnstep.subjects.networks.training.backends import Arrays, Backend, Traced, assess, fastest
from nnstep.subjects.networks.training.model import Indices, Model, Samples
from nnstep.subjects.networks.training.position import Position, Thinned
from nnstep.subjects.networks.training.tracer import Tracer, Undefined
from nnstep.terms.grid import Floats

HAND_WORK = 400
"""A run is worked in fractions for its first so many parameter × steps: any blackboard example."""
DIVERGED = 1e15
"""A weight beyond this has no decimals left in a float."""
_STRIDE = 200_000
"""The parameter × steps between two looks at the weights and the progress bar."""
_FAILURES = (ArithmeticError, ValueError)


class Run:
    def __init__(self, model: Model, backend: Backend | None = None) -> None:
        """A backend that is given owns the whole run, as in a search that needs speed and no working."""
        self.model, self.plan, self._chosen = model, model.plan, backend
        self._traced = Traced(model)
        self._hand_steps = model.first_step + (0 if backend else HAND_WORK // model.size)
        self._batches = lru_cache(2)(model.batches)
        self._schedule = lru_cache(2)(self._jobs)
        self._single: dict[tuple[Backend, Indices], tuple[Any, Any, int]] = {}
        self._assessing = lru_cache(8)(lambda backend, indices: backend.assessing(indices))
        self.assess, self._arrays = lru_cache(4)(self._assess), Arrays(model)
        start = Position(self._traced, self._traced.pack_at(model.start, model.first_step), model.first_step)
        self.first = self._handed_over(start)
        self.last = self.first if self.plan.epochs else replace(self.first, stopped="epochs")
        most = max(8, min(64, 2_000_000 // model.size))
        self.epoch_starts, self._checkpoints = Thinned(self.first, most), Thinned(self.first, 2 * most)
        self._strides, self._recent = 0, deque[Position](maxlen=most)
        self._seen: dict[Hashable, int] = {}
        self.cycle_start = 0
        """The epoch that began with the weights to which a perceptron has come back."""

    @cached_property
    def _fast(self) -> Backend:
        return self._chosen or fastest(self.model)

    def reach(self, step: int, watch: Callable[[int, int], None] | None = None) -> int:
        """Run on to this step or to the end, whichever comes first. Ctrl-C ends the run where it is."""
        try:
            while self.last.step < step and not self.last.stopped:
                self._stride()
                if watch:
                    done, epoch = self.last.step - self.first.step, len(self.plan.order)
                    watch(done, min(step, done + (self.plan.epochs - self.last.epoch + 1) * epoch - self.last.index))
        except KeyboardInterrupt:
            self.interrupt()
        return min(step, self.last.step)

    def interrupt(self) -> None:
        self.last = replace(self.last, stopped="interrupted")

    def before(self, step: int) -> Position:
        """The position from which the update that includes this step starts."""
        known = (*self._checkpoints, *self._recent, self.last)
        position = max((p for p in known if p.step < step), key=lambda p: p.step)
        while position.step + len(self.batch(position)) < step:
            # Half the way at a time, which leaves positions behind for stepping back.
            position = self._advance(position, (position.step + step) // 2)
            self._recent.append(position)
        return position

    def after(self, position: Position) -> Position:
        """The position one update on."""
        self._recent.append(following := self._advance(position, 0))
        return self.last if following.step == self.last.step else following

    def batch(self, position: Position) -> Indices:
        """The samples of the next update."""
        return self._batches(self._order_of(position.epoch))[position.index]

    def trace(self, position: Position, numbers: Any = None) -> Tracer:
        """The next update, with every value named."""
        model, network = self.model, self.model.network
        numbers = numbers or position.backend.numbers
        tracer = Tracer(model, position.state, model.samples, self.batch(position), position.step, numbers)
        with np.errstate(all="ignore"):
            network.learn(tracer.state, tracer.batch, tracer.hook)
            if model.reports_loss:
                tracer.note_losses()
        return tracer

    def trace_forward(self, position: Position, samples: Samples, indices: Indices, labels: list[str]) -> Tracer:
        """A pass that is no step, with every value named."""
        numbers = position.backend.numbers
        tracer = Tracer(self.model, position.state, samples, indices, position.step, numbers, labels)
        with np.errstate(all="ignore"):
            assess(self.model, tracer.state, tracer.batch, tracer.hook)
        return tracer

    def _assess(self, position: Position, indices: Indices) -> tuple[Number, Floats]:
        """The summed loss and each sample's outputs, as a row. They are NaN where they overflow."""
        if len(indices) * self.model.size > 5 * HAND_WORK:
            exactly = self.model.exact or self.model.by_hand
            position = self._on(self._fast if exactly else self._arrays, position)
        total: Any = 0
        state, rows = position.packed, []
        try:
            with np.errstate(all="raise", under="ignore"):
                for function, data in self._assessing(position.backend, indices):
                    state, loss, outputs = function(state, data)
                    total += loss
                    rows.append(outputs)
        except _FAILURES:
            exact, labels = self._on(self._traced, position), [""] * len(indices)
            self._blame(lambda: self.trace_forward(exact, self.model.samples, indices, labels))
            return np.nan, np.full((len(indices), self.model.network.layers[-1].size), np.nan)
        return total, np.array(rows, float).reshape(len(indices), -1)

    def _stride(self) -> None:
        start = self.last
        cost = self.model.size * (200 if isinstance(start.backend, Traced) else 1)
        until = start.step + min(start.step - self.first.step, _STRIDE // (cost + 20))
        kept, spacing = self.epoch_starts[:], self.epoch_starts.spacing
        if (reached := self._try(start, until)) is None:
            self.epoch_starts[:], self.epoch_starts.spacing = kept, spacing
            reached = self._until_failure(start)
        self.last = reached
        self._recent.append(start)
        self._strides += 1
        if self._strides % self._checkpoints.spacing == 0:
            self._checkpoints.add(reached)

    def _until_failure(self, position: Position) -> Position:
        """Go over a stride again an update at a time, and stop before the one that fails."""
        while not position.stopped and (following := self._try(position, 0)):
            position = following
        if position.stopped:
            return position
        self._blame(lambda: self.trace(position, "exact"))
        return replace(position, stopped="diverged")

    def _try(self, start: Position, until: int) -> Position | None:
        try:
            reached = self._advance(start, until, self._judge)
        except _FAILURES:
            return None
        sound = self.model.exact or all((abs(matrix) <= DIVERGED).all() for matrix in reached.state.values())
        return reached if sound else None

    @staticmethod
    def _blame(replay: Callable[[], object]) -> None:
        """After a failure, let a value that does not exist be reported as such. Anything else is overflow."""
        try:
            replay()
        except Undefined:
            raise
        except _FAILURES:
            return

    def _advance(self, position: Position, until: int, judge: Callable[..., str] | None = None) -> Position:
        """Do one update, and as many more as end by step `until`."""
        backend, state, step, epoch = position.backend, position.packed, position.step, position.epoch
        index, updates, begun, stopped = position.index, position.updates, position.begun, ""
        earlier = updates - position.epoch_updates * begun
        repeat, restart = self.plan.on_change == "repeat", self.plan.on_change == "restart"
        if backend is self._traced:
            until = min(until, self._hand_steps)
        schedule = self._schedule(backend, self._order_of(epoch))
        until = max(until, step + schedule[index][2])
        with np.errstate(all="raise", under="ignore"):
            while not stopped and step + (job := schedule[index])[2] <= until:
                if not begun:
                    earlier, begun = updates, True
                    if judge and self.plan.verifies:
                        self._seen.setdefault(backend.fingerprint(state), epoch)
                state, changed = job[0](state, job[1])
                step += job[2]
                index += 1
                if changed:
                    updates += 1
                    if repeat:
                        index -= 1
                        stopped = "repeats" if updates - earlier > self.plan.most_repeats else ""
                    elif restart:
                        index = len(schedule)
                if index == len(schedule):
                    epoch, index, begun = epoch + 1, 0, False
                    if judge:
                        stopped = judge(backend, state, step, epoch, updates, updates - earlier)
                    if self.plan.shuffle_seed is not None:
                        schedule = self._schedule(backend, epoch)
        reached = Position(backend, state, step, epoch, index, updates, updates - earlier, begun, stopped)
        return reached if stopped else self._handed_over(reached)

    def _judge(self, backend: Backend, state: Any, step: int, epoch: int, updates: int, recent: int) -> str:
        """Why the run stops before this epoch, if it does."""
        plan = self.plan
        if (epoch - 1) % self.epoch_starts.spacing == 0:
            self.epoch_starts.add(Position(backend, state, step, epoch, 0, updates, recent))
        if plan.verifies or plan.until_loss is not None:
            goal: Number = plan.until_loss or 0.0
            memory, total, goal = state, 0, goal if backend.numbers == "exact" else float(goal)
            for function, data in self._assessing(backend, plan.training):
                memory, loss, _ = function(memory, data)
                total += loss
                if total > goal:
                    break
            else:
                return "converged" if plan.verifies else "loss"
        if plan.verifies and (start := self._seen.get(backend.fingerprint(state))):
            self.cycle_start = start
            return "cycle"
        return "epochs" if epoch > plan.epochs else ""

    def _handed_over(self, position: Position) -> Position:
        """The position, with the backend that owns its next update."""
        if position.backend is self._traced and self._past_hand(position):
            return self._on(self._fast, position)
        return position

    def _past_hand(self, position: Position) -> bool:
        """Whether the next update is beyond the exact ones. One with a pinned step in it never is."""
        pinned = any(isinstance(step, int) and step > position.step for _, step in self.model.pins)
        end = position.step + len(self.batch(position))
        return self.model.exact or (end > self._hand_steps and not pinned)

    def _on(self, backend: Backend, position: Position) -> Position:
        state = position.state
        packed = backend.pack_at(state, position.step) if isinstance(backend, Traced) else backend.pack(state)
        return replace(position, backend=backend, packed=packed)

    def _order_of(self, epoch: int) -> int:
        """Without shuffling, every epoch has the order of the first."""
        return 1 if self.plan.shuffle_seed is None else epoch

    def _jobs(self, backend: Backend, epoch: int) -> list[tuple[Any, Any, int]]:
        """Each update of an epoch: its function, its data and its number of steps."""
        jobs = []
        for batch in self._batches(epoch):
            if (job := self._single.get((backend, batch))) is None:
                job = (*backend.learning(batch), len(batch))
                if len(batch) == 1 and self.plan.shuffle_seed is not None:
                    self._single[backend, batch] = job
            jobs.append(job)
        return jobs
