"""The views of a tree."""

from collections.abc import Sequence
from typing import NamedTuple

from app.canvas.diagram_layout import DiagramLayout
from app.canvas.layout import Measure, Room, SceneLayout
from app.canvas.levels_layout import LevelsLayout
from app.canvas.look import Mark
from app.canvas.outline_layout import OutlineLayout
from app.canvas.scene import Options
from parser_core.trees.tree import Tree


class View(NamedTuple):
    title: str
    summary: str
    layout: type[SceneLayout]


VIEWS = {
    "levels": View("Levels", "Rows of brackets over the words, which wrap like text", LevelsLayout),
    "outline": View("Outline", "Indented as in a Penn file; it scrolls only downward", OutlineLayout),
    "diagram": View("Tree diagram", "The textbook drawing", DiagramLayout),
}


def lay_out(
    tree: Tree,
    options: Options,
    measure: Measure,
    room: Room = Room(),  # noqa: B008
    previous: SceneLayout | None = None,
    marks: Sequence[Mark] = (),
) -> SceneLayout:
    """`previous` is a layout whose words should stay in place."""
    return VIEWS[options.view].layout(tree, options, measure, room, previous, marks)
