"""The parts of the window that plug into the editor.

A feature is a module with `ACTIONS`, its rows of the actions table, and `install(editor)`, which runs
once for each window. Both load before the first paint, so heavy imports belong inside the commands.
"""

from types import ModuleType

from app.commands import action_table
from app.commands.editor import Action
from app.features.checks import feature as checks
from app.features.comparison import feature as comparison
from app.features.help import feature as help_menu
from app.features.learning import feature as learning
from app.features.models import feature as models
from app.features.progress import feature as progress
from app.features.review import feature as review
from app.features.scheme import feature as scheme
from app.features.search import feature as search
from app.features.second_opinion import feature as second_opinion
from app.features.training import feature as training

FEATURES: list[ModuleType] = [
    search,
    checks,
    review,
    comparison,
    progress,
    scheme,
    models,
    training,
    learning,
    second_opinion,
    help_menu,
]


def all_actions() -> list[Action]:
    return [*action_table.ACTIONS, *(action for feature in FEATURES for action in feature.ACTIONS)]
