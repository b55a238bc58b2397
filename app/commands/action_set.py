"""Turns the actions table into a window's menus and keys, with the user's own keys applied."""

import html
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import Generic, TypeVar

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu, QToolBar, QWidget

from app.commands import mac_keys
from app.session.settings import Settings
from app.widgets.theme import icon
from parser_core.basics.errors import InputError

MENUS = ("File", "Edit", "Go", "Bracket", "Annotate", "Sentence", "Review", "Model", "View", "Help")
_Context = TypeVar("_Context")  # what the actions work on
_KEY_NAMES = {"Return": "Enter", "Left": "←", "Right": "→", "Up": "↑", "Down": "↓", "PgDown": "PgDn"}


def menu_text(text: str) -> str:
    """Users' text for a menu, which would take & for a mnemonic and a tab for the start of a key."""
    return " ".join(text.replace("&", "&&").split())


def key_name(key: str) -> str:
    """A key as the user reads it. A letter alone is small, since a capital starts a label."""
    if len(key) == 1:
        return key.lower()
    held, plus, last = key.rpartition("+")
    return held + plus + _KEY_NAMES.get(last, last)


def types_capital(key: str) -> bool:
    """A capital starts a label, so it can be no action's key."""
    return key[:-1] == "Shift+" and key[-1].isalpha()


@dataclass(frozen=True)
class ActionRow(Generic[_Context]):
    """One row of the table from which menus, keys, the palette and the manual's key page all come.

    `menu` is a menu's name, then "/" and a submenu's name or ":" and the name of a group between lines.
    Keys without Ctrl belong to an action `on_tree`, so that they work on the canvas and type elsewhere.
    """

    id: str
    menu: str
    text: str
    run: Callable[[_Context], object]
    keys: tuple[str, ...] = ()
    help: str = ""
    on_tree: bool = False
    icon: str = ""
    checked: Callable[[_Context], bool] | None = None
    enabled: Callable[[_Context], bool] | None = None
    caption: Callable[[_Context], str] | None = None  # the text in the menu, where that varies

    @property
    def top_menu(self) -> str:
        return self.menu.partition(":")[0].partition("/")[0]


class ActionSet(Generic[_Context]):
    def __init__(
        self,
        context: _Context,
        table: Sequence[ActionRow[_Context]],
        attempt: Callable[[Callable[[], object]], None],
        window: QMainWindow,
        tree: QWidget,
        settings: Settings,
    ) -> None:
        self._context, self._attempt = context, attempt
        self._window, self._tree, self._settings = window, tree, settings
        self.table = {action.id: action for action in table}
        self._project_rows: dict[str, ActionRow[_Context]] = {}
        self._actions: dict[str, QAction] = {}
        self._keys: dict[str, list[QKeySequence]] = {}
        self._menu_bar_keys = mac_keys.MenuBarKeys(window) if mac_keys.IS_MAC else None
        self._menus: dict[str, QMenu] = {}
        for name in MENUS:
            self.menu(name)
        groups: dict[str, list[ActionRow[_Context]]] = {}
        for action in table:
            groups.setdefault(action.menu, []).append(action)
        for place in sorted(groups, key=lambda place: place.endswith(":last")):
            menu = self.menu(place.partition(":")[0])
            menu.addSeparator()
            menu.addActions([self._build(action) for action in groups[place]])
        self._bind_keys()

    def __getitem__(self, action_id: str) -> QAction:
        return self._actions[action_id]

    def menu(self, path: str) -> QMenu:
        """The menu "Model" or the submenu "Model/Use", made if it is new."""
        if path not in self._menus:
            above, _, name = path.rpartition("/")
            owner = self.menu(above) if above else self._window.menuBar()
            self._menus[path] = menu = QMenu(name if above else "&" + name, owner)
            owner.addMenu(menu)
            menu.aboutToShow.connect(self.refresh)
        return self._menus[path]

    def add_to(self, holder: QMenu | QToolBar, names: str) -> None:
        """A | among the names is a separator. Actions that this window does not have are left out."""
        for name in names.split():
            if name == "|":
                holder.addSeparator()
            elif name in self.table:
                holder.addAction(self[name])

    def own_rows(self) -> list[ActionRow[_Context]]:
        return [action for action in self.table.values() if action.id not in self._project_rows]

    def set_project_rows(self, rows: Sequence[ActionRow[_Context]]) -> None:
        """In place of the last project's. Their keys win over the defaults, but not over the user's own."""
        old_rows = self._project_rows.values()
        if [(row.id, row.text) for row in rows] == [(row.id, row.text) for row in old_rows]:
            return
        for old in old_rows:
            del self.table[old.id], self._keys[old.id]
            built = self._actions.pop(old.id)
            self._holder(old).removeAction(built)
            self.menu(old.menu).removeAction(built)
            self.menu(old.menu).menuAction().setVisible(False)
            built.deleteLater()
        self._project_rows = {row.id: row for row in rows}
        self.table |= self._project_rows
        for row in rows:
            self.menu(row.menu).addAction(self._build(row))
            self.menu(row.menu).menuAction().setVisible(True)
        self._bind_keys()

    def run(self, action_id: str) -> None:
        self._attempt(partial(self.table[action_id].run, self._context))

    def press(self, key: QKeySequence) -> bool:
        """Whether an action has this key."""
        name = next((name for name, keys in self._keys.items() if key in keys), None)
        if name and self[name].isEnabled():
            self[name].trigger()
        return name is not None

    def keys(self, action_id: str) -> list[str]:
        return [key.toString() for key in self._keys[action_id]]

    def key_text(self, action_id: str, every: bool = False) -> str:
        """Empty for an action that has no key, or that this window does not have."""
        if action_id not in self.table:
            return ""
        native = [key.toString(QKeySequence.SequenceFormat.NativeText) for key in self._keys[action_id]]
        return "  or  ".join(map(key_name, native if every else native[:1]))

    def caption(self, action_id: str) -> str:
        action = self.table[action_id]
        return action.caption(self._context) if action.caption else action.text

    def set_keys(self, action_id: str, keys: Sequence[str] | None) -> list[str]:
        """None restores the default. Returns the actions that lose one of these keys."""
        if any(map(types_capital, keys or ())):
            raise InputError("A capital letter starts a label, so it cannot be an action's key.")
        taken = [
            QKeySequence(key).toString() for key in (self.table[action_id].keys if keys is None else keys)
        ]
        losers = [other for other in self.table if other != action_id and set(self.keys(other)) & set(taken)]
        own = self._settings.get("keys", {})
        own |= {other: [key for key in self.keys(other) if key not in taken] for other in losers}
        own[action_id] = taken
        if keys is None:
            del own[action_id]
        self._settings.set("keys", own)
        self._bind_keys()
        return losers

    def reset_keys(self) -> None:
        self._settings.set("keys", {})
        self._bind_keys()

    def refresh(self) -> None:
        holds = cache(lambda condition: condition(self._context))  # Most rows share a few conditions.
        for action in self.table.values():
            if action.checked:
                self[action.id].setChecked(holds(action.checked))
            if action.enabled:
                self[action.id].setEnabled(holds(action.enabled))
            if action.caption:
                self._show_text(action, action.caption(self._context))

    def refresh_icons(self) -> None:
        for action in self.table.values():
            if action.icon:
                self[action.id].setIcon(icon(action.icon))

    def _build(self, action: ActionRow[_Context]) -> QAction:
        self._actions[action.id] = built = QAction(self._window)
        built.setObjectName(action.id)
        built.setCheckable(action.checked is not None)
        built.setMenuRole(mac_keys.MENU_ROLES.get(action.id, QAction.MenuRole.NoRole))
        built.setStatusTip(action.help)
        built.setIconVisibleInMenu(False)
        built.triggered.connect(lambda: self.run(action.id))
        if action.on_tree:
            built.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        self._holder(action).addAction(built)
        return built

    def _holder(self, action: ActionRow[_Context]) -> QWidget:
        return self._tree if action.on_tree else self._window

    def _show_text(self, action: ActionRow[_Context], text: str) -> None:
        key = self._menu_bar_keys and action.on_tree and self.key_text(action.id)
        self[action.id].setText(menu_text(f"{text} ({key})" if key else text))

    def _bind_keys(self) -> None:
        stored = self._settings.get("keys", {})
        own = {name: [str(key) for key in keys] for name, keys in stored.items() if isinstance(keys, list)}
        taken = {QKeySequence(key) for name, keys in own.items() if name in self.table for key in keys}
        taken |= {QKeySequence(key) for key in mac_keys.UNAVAILABLE if mac_keys.IS_MAC}
        for action in [*self._project_rows.values(), *self.own_rows()]:
            defaults = [key for key in action.keys if QKeySequence(key) not in taken]
            taken |= {QKeySequence(key) for key in defaults if action.id in self._project_rows}
            self._keys[action.id] = keys = [QKeySequence(key) for key in own.get(action.id, defaults)]
            if self._menu_bar_keys:
                self._menu_bar_keys.bind(self[action.id], self._holder(action), keys)
            else:
                self[action.id].setShortcuts(keys)
            self._show_text(action, action.text)
            key = self.key_text(action.id)
            self[action.id].setToolTip(
                f"<nobr>{html.escape(action.text)} &nbsp;<b>{html.escape(key)}</b></nobr>"
            )
