"""The animation that opens the README: the presenter's own screens, a key press a frame, as one SVG."""

import re
from collections import defaultdict
from html import escape

from rich.cells import cell_len

from nnstep.catalog import open_work
from nnstep.page.lesson import Lesson
from nnstep.page.work import END
from nnstep.presenter.controls import Controls
from nnstep.presenter.position import Position
from nnstep.tutor.what_if import what_if
from nnstep.tutor.why import why
from nnstep.writers.terminal.lines import STYLES
from nnstep.writers.terminal.pen import Pen

COLUMNS, ROWS = 120, 27
CELL_WIDTH, CELL_HEIGHT, MARGIN, TITLE_BAR = 9, 18, 8, 28
CHINESE = '"PingFang SC","Microsoft YaHei","Noto Sans CJK SC"'
SECONDS = 1
"""For each frame."""
CLIPS = (("backprop", 1, range(8, 24)), ("milk", 2, range(2, 10)), ("li-hang", 7, range(9, 13)))
"""A scenario, its step, and the presses that are shown, counting from the start of that step."""
_STRETCH = re.compile(r"[⠀-⣿]+|[─-╿]+|[\u2e80-\uffef]+|[!-~]+(?: [!-~]+)*|\S")
"""Text that one font is likely to hold. Each stretch is fitted to its own cells, whatever fonts the reader has."""


def _frames(language):
    """Each frame's command and screen."""
    for name, step, presses in CLIPS:
        position = Position(Lesson(open_work(name), language))
        position.route.reach(END)
        position.go(position.route.step(step))
        controls = Controls(position, Pen(language), why, what_if)
        command = f"nnstep run {name} --pause" + (" --lang zh" if language == "zh" else "")
        for press in range(presses.stop):
            screen = controls.draw(COLUMNS, ROWS)
            if press in presses:
                yield command, screen
            controls.press(" ")


def _elements(command, screen):
    yield f'<text x="{MARGIN + CELL_WIDTH}" y="19" class="muted">$ {escape(command)}</text>'
    for row, line in enumerate(screen):
        column, top = 0, TITLE_BAR + MARGIN + row * CELL_HEIGHT
        for style, run in line:
            if "reverse" in STYLES[style]:
                size = f'width="{cell_len(run) * CELL_WIDTH}" height="{CELL_HEIGHT}"'
                yield f'<rect x="{MARGIN + column * CELL_WIDTH}" y="{top}" {size} fill="{STYLES[style][-7:]}"/>'
            for found in _STRETCH.finditer(run):
                x, length = MARGIN + (column + cell_len(run[: found.start()])) * CELL_WIDTH, cell_len(found[0])
                kind = "" if style == "plain" else f' class="{style}"'
                yield f'<text x="{x}" y="{top + 14}" textLength="{length * CELL_WIDTH}"{kind}>{escape(found[0])}</text>'
            column += cell_len(run)


def _css(style):
    colour = "#fff" if "reverse" in style else style[-7:] if "#" in style else "inherit"
    return f"fill:{colour};font-weight:{'bold' if 'bold' in style else 'normal'}"


def animation(language):
    """What several frames share is written once. A viewer that plays nothing shows the first frame."""
    frames = list(_frames(language))
    seen_in = defaultdict(list)
    for number, frame in enumerate(frames):
        for element in _elements(*frame):
            seen_in[element].append(number)
    groups = defaultdict(list)
    for element in sorted(seen_in, key=lambda element: element.startswith("<text")):
        groups[element.startswith("<text"), tuple(seen_in[element])].append(element)
    width, height = COLUMNS * CELL_WIDTH + 2 * MARGIN, ROWS * CELL_HEIGHT + 2 * MARGIN + TITLE_BAR
    styles = "".join(f".{name}{{{_css(style)}}}" for name, style in STYLES.items() if style)
    lines = [
        f'<svg viewBox="0 0 {width} {height}" xmlns="http://www.w3.org/2000/svg" fill="#1f2328">',
        f'<style>text{{font:15px "DejaVu Sans Mono",Menlo,Consolas,{CHINESE},monospace}}{styles}</style>',
        f'<rect x=".5" y=".5" width="{width - 1}" height="{height - 1}" rx="8" fill="#fff" stroke="#d0d7de"/>',
        f'<path d="M0 {TITLE_BAR}H{width}" stroke="#d0d7de"/>',
    ]
    for (_, numbers), elements in groups.items():
        states = ["1" if number in numbers else "0" for number in range(len(frames))]
        timing = f'dur="{len(frames) * SECONDS}s" calcMode="discrete" repeatCount="indefinite"'
        switch = f'<animate attributeName="opacity" values="{";".join(states)}" {timing}/>'
        lines.append(f'<g opacity="{states[0]}">{switch}{"".join(elements)}</g>')
    return "\n".join([*lines, "</svg>", ""])
