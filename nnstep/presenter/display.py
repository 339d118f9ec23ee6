"""The terminal itself, through prompt_toolkit: key presses, redrawing, and putting things back."""

from __future__ import annotations

from time import monotonic

from prompt_toolkit.application import Application
from prompt_toolkit.filters import Condition
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.keys import Keys
from prompt_toolkit.layout import FormattedTextControl, Layout, Window

from nnstep.core.text import say
from nnstep.presenter.controls import Controls
from nnstep.writers.terminal.bar import BAR, PATIENCE, REFRESH, bar_text
from nnstep.writers.terminal.lines import NARROWEST, STYLES, Line

ESCAPE_WAIT = 0.05


class _Quit(BaseException):
    """Ctrl-C during a computation. An engine may take KeyboardInterrupt to mean "stop here and go on"."""


class Display:
    def __init__(self, controls: Controls) -> None:
        self._controls = controls
        self._lines: list[Line] = []
        self._busy = False
        self._due = 0.0
        keys = KeyBindings()
        keys.add(Keys.Any)(self._press)
        keys.add(Keys.BracketedPaste)(self._paste)
        text = FormattedTextControl(self._fragments, focusable=True)
        window = Window(text, always_hide_cursor=Condition(lambda: controls.text_box is None))
        self._app: Application[None] = Application(Layout(window), key_bindings=keys, full_screen=True)
        self._app.ttimeoutlen = ESCAPE_WAIT

    def run(self) -> None:
        self._controls.position.route.work.watch = self._watch
        BAR.wipe()
        self._app.run(set_exception_handler=False)

    def _press(self, event: KeyPressEvent) -> None:
        key = event.key_sequence[0].key
        self._due = monotonic() + PATIENCE
        try:
            self._controls.press(key.value if isinstance(key, Keys) else key)
            self._draw()  # Keys may come faster than the screen is painted, and each needs the layout.
        except _Quit:
            self._controls.done = True
        except Exception as error:
            self._app.exit(exception=error)
        finally:
            self._busy = False
        if self._controls.done and not self._app.is_done:
            self._app.exit()

    def _paste(self, event: KeyPressEvent) -> None:
        if self._controls.text_box:
            for character in filter(str.isprintable, event.data):
                self._controls.press(character)

    def _watch(self, done: int, most: int) -> None:
        """Show a long computation's progress. Ctrl-C quits, and impatient presses are dropped."""
        if monotonic() < self._due:
            return
        if any(press.key == Keys.ControlC for press in self._app.input.read_keys()):
            raise _Quit
        pen, width = self._controls.pen, self._app.output.get_size().columns
        hint = pen.text(say("  Ctrl-C quits", "  Ctrl-C 退出"))
        self._lines[-1:] = [[("accent", bar_text(done, most, pen, width)), ("muted", hint)]]
        self._busy = True
        self._app.render_counter += 1
        self._app.renderer.render(self._app, self._app.layout)
        self._due = monotonic() + REFRESH

    def _draw(self) -> None:
        size = self._app.output.get_size()
        self._lines = self._controls.draw(max(NARROWEST, size.columns), size.rows)[-size.rows :]

    def _fragments(self) -> StyleAndTextTuples:
        if not self._busy and not self._controls.done:
            self._draw()
        fragments: StyleAndTextTuples = []
        for line in self._lines:
            fragments += [("", "\n"), *((STYLES[style], text) for style, text in line)]
        if self._controls.text_box:
            fragments.append(("[SetCursorPosition]", ""))
        return fragments[1:]
