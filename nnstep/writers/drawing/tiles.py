"""Tiles drawn by matplotlib. Lengths are in points, from the top left."""

from __future__ import annotations

from matplotlib.patches import Rectangle

from nnstep.page.figures import Place, Tiles
from nnstep.writers.drawing.layout import NODE_TEXT, TILE, TILE_GAP, place_tiles
from nnstep.writers.drawing.stage import Stage
from nnstep.writers.styles import LIGHT, LIGHT_RIM, LOOKS


def draw_tiles(stage: Stage) -> tuple[float, float]:
    """Draw the tiles, and return their size in inches."""
    tiles, axes, live = stage.live.roomiest(stage.language), stage.axes, stage.live
    assert isinstance(tiles, Tiles)
    layout = place_tiles(tiles, stage.language, stage.form)
    width, height = layout.width, layout.height
    axes.set(xlim=(-1, width + 1), ylim=(height + 1, -1), xticks=[], yticks=[])
    axes.set_axis_off()

    def write(place: Place, x: float, y: float) -> None:
        for text, moments in live.versions(place):
            words = axes.text(x, y + 16, stage.text(text), size=NODE_TEXT, color=LOOKS["plain"].ink, ha="center")
            stage.during(moments, words)

    for r, (y, depth) in enumerate(layout.rows):
        band = Rectangle((0, y), width, depth, facecolor="#fff6cc", edgecolor=LIGHT_RIM, linewidth=0.6, zorder=0)
        stage.during(live.lit(r), axes.add_artist(band))
        write(r, layout.indent / 2, y)
    for cell, (x, y, size) in layout.cells.items():
        corner, sides = (x + TILE_GAP / 2, y + TILE_GAP), (size - TILE_GAP, TILE - 2 * TILE_GAP)
        seen = [moment for _, span in live.versions(cell) for moment in span]
        stage.during(seen, axes.add_artist(Rectangle(corner, *sides, fc=LOOKS["plain"].fill, ec="#c5cdd8", lw=0.5)))
        if lit := live.lit(cell):
            stage.during(lit, axes.add_artist(Rectangle(corner, *sides, fc=LIGHT, ec=LIGHT_RIM, lw=1.5)))
        write(cell, x + size / 2, y)
    return (width + 2) / 72, (height + 2) / 72
