"""A presenter with no terminal: press keys and read the screen."""

from nnstep.presenter.controls import Controls
from nnstep.presenter.position import Position
from nnstep.writers.terminal.lines import unstyled
from nnstep.writers.terminal.pen import Pen

ENTER, TAB = "c-m", "c-i"


class Seat:
    def __init__(self, lesson, size=(80, 24), pen=None, **callbacks):
        self.controls = Controls(Position(lesson), pen or Pen(lesson.language), **callbacks)
        self.size = size
        self.press()

    def press(self, *keys):
        self.screen = unstyled(self.controls.draw(*self.size))
        for key in keys:
            self.controls.press(key)
            self.screen = unstyled(self.controls.draw(*self.size))
        return self.screen
