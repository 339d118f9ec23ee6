"""All that a subject on a `Board` needs, from one import. docs/architecture.md shows it in use."""

from nnstep.core.maths import Symbol
from nnstep.core.problem import Fault
from nnstep.core.text import Phrase, join, say
from nnstep.page.board import Board
from nnstep.page.figures import Edge, Graph, Mark, Node, Place, Plot, Scene, Series, Tiles
from nnstep.page.handwork import HandWork
from nnstep.page.work import Slip
from nnstep.reading import fields
from nnstep.reading.group import key
from nnstep.reading.keys import HandKeys
from nnstep.terms import functions
from nnstep.terms.grid import Grid, column, grid_of
from nnstep.terms.sums import sigma
from nnstep.terms.term import ZERO, Constant, Quantity, Term, apply, changing, operands_of, rewrite

__all__ = [
    "ZERO", "Board", "Constant", "Edge", "Fault", "Graph", "Grid", "HandKeys", "HandWork", "Mark", "Node", "Phrase",
    "Place", "Plot", "Quantity", "Scene", "Series", "Slip", "Symbol", "Term", "Tiles", "apply", "changing", "column",
    "fields", "functions", "grid_of", "join", "key", "operands_of", "rewrite", "say", "sigma",
]  # fmt: skip
