"""“How did we annotate this before?”: the accepted analyses of the selected words, and taking one."""

from collections import Counter
from functools import partial
from itertools import islice

import regex

from app.assistant.accepted import AcceptedTrees
from app.commands.editor import Editor
from app.session.wording import count_of
from app.widgets.prompt import Choice, Question, matching, numbered
from parser_core.basics.errors import InputError
from parser_core.formats.brackets.reader import parse_tree
from parser_core.learning.usage import Analysed, analyses_of

_MOST_TREES = 500  # that are read for one answer, the newest first


def show_precedents(editor: Editor) -> None:
    session, selection = editor.session, editor.session.selected_words()
    form, span = session.vocabulary.running_text, selection.span
    words, quoted = selection.words(), session.vocabulary.quote(selection.words())
    # Only runs of letters are sure to be spelt in a file as they are on screen.
    letters = regex.findall(r"[a-z]+|\p{Lo}+", form(" ".join(words)).lower())
    texts = reversed(list(AcceptedTrees.of(session).texts.elements()))
    likely = list(islice((it for it in texts if all(map(it.lower().__contains__, letters))), _MOST_TREES))
    found = Counter(analyses_of(words, map(parse_tree, likely), form)).most_common()
    if not found:
        raise InputError(f"No accepted tree has {quoted}.")
    present, shown = Analysed.of(session.tree, span), [form(word) for word in words]
    choices = [
        Choice(
            f"{number}   {analysis.written(shown)}",
            form(" … ".join(" ".join(side) for side in analysis.context)).strip(),
            f"{'as now · ' * (analysis == present)}{count:,}×",
            str(number),
        )
        for number, (analysis, count) in enumerate(found, 1)
    ]

    def take(number: str) -> None:
        analysis, _ = numbered(found, number)
        session.fix("Annotate as before", analysis.fixes(session.tree, span[0]), span)

    def take_by_key(typed: str | None) -> None:
        if typed and typed in "123456789"[: len(found)] and len(typed) == 1:
            editor.prompt.dismiss()
            editor.attempt(lambda: take(typed))

    where = "accepted trees"
    if len(likely) == _MOST_TREES:
        where = f"the newest {_MOST_TREES} accepted trees like this"
    times = count_of(sum(count for _, count in found), "time")
    title = f"{quoted}: {times} in {where}. Enter, or its number, applies an analysis."
    editor.ask(Question(title, take, choices=partial(matching, choices), width=820, on_typing=take_by_key))
