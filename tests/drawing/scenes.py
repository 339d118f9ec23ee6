"""Scenes such as a later subject would make: a tree that grows, and a window that slides over a matrix."""

from nnstep.page.blocks import Column, Note, Row, Table
from nnstep.page.figures import Edge, Graph, Mark, Node, Scene, Tiles
from nnstep.page.live import Live


def live(scene):
    """The scene beside a table with a row for each mark, and a note after it."""
    rows = [Row((name, "1"), about=name) for name in scene.marks]
    return Live(scene, [Table((Column("", "label"), Column("", "value")), rows), Note("Done.")])


def growing_tree():
    root, left, right = (0, 0), (1, 0), (1, 1)
    ranks = [[Node("root")], [Node("bread:1"), Node("tea:1")]]
    edges = [Edge(root, left), Edge(root, right)]
    marks = {
        "T1": Mark([root], [left], {left: ranks[1][0], (root, left): edges[0]}),
        "T2": Mark([root], [left], {left: Node("bread:12")}, "Shared."),
        "T3": Mark([root], [right], {right: ranks[1][1], (root, right): edges[1]}, ""),
    }
    absent = [left, right, (root, left), (root, right)]
    return live(Scene(Graph("tree", "Tree", ranks, edges, "down"), marks, absent))


def sliding_window():
    marks = {f"y{left}": Mark([(r, left + c) for r in (0, 1) for c in (0, 1)]) for left in (0, 1)}
    return live(Scene(Tiles("image", "Image", [["1", "2", "3"], ["4", "5", "16"], ["7", "8", "9"]]), marks))
