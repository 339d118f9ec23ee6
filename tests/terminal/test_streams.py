import io
import sys

import pytest

from nnstep.page.blocks import Handout, Note, Section
from nnstep.writers.terminal import show
from nnstep.writers.terminal.lines import STYLES
from tests.terminal.pseudo import Terminal, needs_pty

SLOW_LESSON = """
from nnstep.page.lesson import Lesson
from nnstep.writers.terminal import progress, show
from tests.presenter.adding import Adding
work = Adding(100, slow_after={})
with progress(work, "en"):
    show(Lesson(work, steps="1,last").handout())
"""


def test_each_section_is_printed_before_the_next_is_produced(capsys):
    def sections():
        yield Section("First", [])
        assert "First" in capsys.readouterr().out
        yield Section("", [Note("Second")])

    show(Handout("", "en", sections()))
    assert capsys.readouterr().out == "\n Second\n"


@pytest.mark.parametrize(("columns", "width"), [("", 80), ("40", 40)])
def test_a_pipe_is_80_columns_wide_unless_told(columns, width, capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", columns)
    show(Handout("", "en", [Section("", [Note("a " * 200)])]))
    assert max(map(len, capsys.readouterr().out.splitlines())) == width


@pytest.mark.parametrize(("encoding", "milk"), [("gbk", "牛奶"), ("cp1252", "\\u725b\\u5976")])
def test_a_stream_that_lacks_the_symbols_gets_ascii(encoding, milk, monkeypatch):
    stream = io.TextIOWrapper(io.BytesIO(), encoding)
    monkeypatch.setattr(sys, "stdout", stream)
    show(Handout("", "zh", [Section("", [Note("牛奶 ⇒ δ₁ = −1×2")])]))
    assert stream.buffer.getvalue().decode(encoding).strip() == f"{milk} => delta1 = -1*2"


@pytest.mark.parametrize("colour", [style[-6:] for style in STYLES.values() if "#" in style])
def test_colours_read_on_white_and_on_black(colour):
    """Contrast as WCAG 2 defines it."""
    channels = [((byte / 255 + 0.055) / 1.055) ** 2.4 if byte else 0 for byte in bytes.fromhex(colour)]
    luminance = sum(weight * channel for weight, channel in zip((0.2126, 0.7152, 0.0722), channels, strict=True))
    assert min(1.05 / (luminance + 0.05), (luminance + 0.05) / 0.05) >= 3.8


@needs_pty
def test_a_progress_bar_leaves_no_trace_in_the_lesson():
    with Terminal("-c", SLOW_LESSON.format(1)) as slow, Terminal("-c", SLOW_LESSON.format(None)) as quick:
        assert slow.finish() == quick.finish() == 0
        assert b"/100" in slow.output
        assert b"/100" not in quick.output
        assert slow.text == quick.text


@needs_pty
@pytest.mark.parametrize(("no_color", "coloured"), [("", True), ("1", False)])
def test_no_color(no_color, coloured):
    with Terminal("-c", SLOW_LESSON.format(None), NO_COLOR=no_color) as terminal:
        assert terminal.finish() == 0
        assert (b"38;5;" in terminal.output) == coloured
