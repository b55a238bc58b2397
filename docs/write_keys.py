"""Writes docs/keys.md from the actions table: python -m docs.write_keys"""

from pathlib import Path

from app.commands.action_set import MENUS, key_name
from app.features.installed import all_actions

PAGE = Path(__file__).with_name("keys.md")
INTRODUCTION = """\
<!-- Generated from the actions table by `python -m docs.write_keys`. -->
# Keys

A **capital letter** starts a label for the selection, and so does any small letter that is not listed
here. Single keys work while the tree has the focus; `F6` gives it back.

On a keyboard that types Hebrew, Russian or another script, press the key that has the Latin letter on a US
keyboard. Labels and tags are typed in the same way, so you need not change the layout. In a sentence that
[runs from right to left](views.md#right-to-left), the keys that name left and right go by what you see.

On macOS, `Ctrl` is Command, `Alt` is Option and `Backspace` is the Delete key. A laptop gives `Del`, `Home`,
`End`, `PgUp`, `PgDn` and the `F` keys with Fn. `Ins`, `F11` and `Ctrl+F1` do not reach a program there, so
use the action's other key. The review queue's `Alt+Y` and `Alt+N` also take Command, since Option alone types
letters. The menus show the tree's keys in brackets.

To change a key, open Help > Keys (`?`), double-click the action and press the new key. The command
palette (`Ctrl+K`) runs any action by name, including those with no key. The mouse gestures are in
[Editing](editing.md#the-mouse).
"""


def keys_page() -> str:
    actions, lines = all_actions(), [INTRODUCTION]
    for menu in dict.fromkeys([*MENUS, *(action.top_menu for action in actions)]):
        lines += [f"## {menu}", "", "| Action | Keys | Notes |", "|---|---|---|"]
        for action in actions:
            if action.top_menu == menu:
                keys = " ".join(f"`{name}`" for name in dict.fromkeys(map(key_name, action.keys)))
                lines.append(f"| {action.text} | {keys} | {action.help} |")
        lines.append("")
    return "\n".join(lines)


if __name__ == "__main__":
    PAGE.write_text(keys_page(), encoding="utf-8", newline="\n")
