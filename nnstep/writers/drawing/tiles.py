"""Tiles drawn by matplotlib. Lengths are in points, from the top left."""

from __future__ import annotations

from matplotlib.patches import Rectangle

from nnstep.page.figures import Place, Tiles
from nnstep.writers.drawing.layout import NODE_TEXT
from nnstep.writers.drawing.stage import Stage
from nnstep.writers.styles import LIGHT, LIGHT_RIM, LOOKS, tile_widths
from nnstep.writers.typeset.ruler import sans

HEIGHT, PADDING, GAP = 24.0, 10.0, 3.0


def draw_tiles(stage: Stage) -> tuple[float, float]:
    """Draw the tiles, and return their size in inches."""
    tiles, axes, live = stage.live.roomiest(stage.language), stage.axes, stage.live
    assert isinstance(tiles, Tiles)
    widths = tile_widths(tiles, lambda text: round(max(HEIGHT, NODE_TEXT * sans(stage.text(text)) + PADDING)))
    start = max((NODE_TEXT * sans(stage.text(label)) + PADDING for label in tiles.labels), default=0) + GAP
    width, height = start + max(map(sum, widths), default=0) + GAP, HEIGHT * max(1, len(widths))
    axes.set(xlim=(-1, width + 1), ylim=(height + 1, -1), xticks=[], yticks=[])
    axes.set_axis_off()

    def write(place: Place, x: float, y: float) -> None:
        for text, moments in live.versions(place):
            words = axes.text(x, y + 16, stage.text(text), size=NODE_TEXT, color=LOOKS["plain"].ink, ha="center")
            stage.during(moments, words)

    for r, row in enumerate(widths):
        x, y = start, r * HEIGHT
        band = Rectangle((0, y), width, HEIGHT, facecolor="#fff6cc", edgecolor=LIGHT_RIM, linewidth=0.6, zorder=0)
        stage.during(live.lit(r), axes.add_patch(band))
        write(r, start / 2, y)
        for c, size in enumerate(row):
            corner, sides = (x + GAP / 2, y + GAP), (size - GAP, HEIGHT - 2 * GAP)
            seen = [moment for _, span in live.versions((r, c)) for moment in span]
            stage.during(seen, axes.add_patch(Rectangle(corner, *sides, fc=LOOKS["plain"].fill, ec="#c5cdd8", lw=0.5)))
            stage.during(live.lit((r, c)), axes.add_patch(Rectangle(corner, *sides, fc=LIGHT, ec=LIGHT_RIM, lw=1.5)))
            write((r, c), x + size / 2, y)
            x += size
    return (width + 2) / 72, (height + 2) / 72
