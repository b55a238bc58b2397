"""The one table of actions. docs/keys.md is generated from it: run `python -m docs.write_keys`."""

from functools import partial

from app.assistant.advice import ALTERNATIVES
from app.canvas.views import VIEWS
from app.commands import (
    application,
    attaching,
    brackets,
    comments,
    empty_elements,
    historical,
    ids,
    labels,
    moving,
    opening,
    proposals,
    recovering,
    review,
    saving,
    viewing,
    words,
)
from app.commands.editor import Action, Editor
from app.session.history import Step
from app.session.settings import COMPLETING
from parser_core.corpus.sentence import Status


def has_document(editor: Editor) -> bool:
    return editor.session.sentence is not None


def has_tree(editor: Editor) -> bool:
    return editor.session.selection is not None


def _titled(verb: str, step: Step | None) -> str:
    return f"{verb}: {step.title}" if step else verb


def _function_tag_caption(editor: Editor, rank: int) -> str:
    tag = labels.common_function_tag(editor, rank)
    meaning = editor.session.vocabulary.describe(kind := labels.suffix_kind(editor), tag)
    return f"{labels.SUFFIXES[kind].capitalize()} {tag or rank + 1}" + (f" ({meaning})" if meaning else "")


_on_document = partial(Action, enabled=has_document)
_on_sentence = partial(Action, on_tree=True, enabled=has_document)
_on_tree = partial(Action, on_tree=True, enabled=has_tree)

# fmt: off
_FILE = [
    Action("open", "File", "Open…", opening.choose, ("Ctrl+O",), "Brackets, text, CoNLL, TIGER-XML or Negra",
           icon="open"),
    Action("open_folder", "File", "Open a folder…", lambda e: opening.choose(e, "folder"), ("Ctrl+Shift+O",),
           "All its files as one corpus"),
    Action("open_tokenized", "File", "Open tokenized text…", lambda e: opening.choose(e, tokenized=True), (),
           "One sentence a line, with spaces between the words"),
    Action("open_recent", "File", "Find a recent file…",
           lambda e: e.choose("Open a recent file", opening.recent_files(e)),
           ("Ctrl+Shift+R",)),
    Action("open_sample", "File:more", "Open the sample", opening.open_sample),
    Action("recover", "File:more", "Recover unsaved work…", recovering.recover, (),
           "Edits from a window that stopped before they were saved"),
    _on_document("reload", "File:more", "Reload from disk", opening.reload),
    _on_document("encoding", "File:more", "Reopen in an encoding…", opening.reopen_in_encoding, (),
                 "For a file whose letters look wrong"),
    _on_document("save", "File:save", "Save", saving.save, ("Ctrl+S",),
                 "Trees, statuses, comments and fixes, in every changed file", icon="save"),
    _on_document("save_as", "File:save", "Save as…", saving.save_as, ("Ctrl+Shift+S",)),
    _on_document("export", "File:save", "Export…", saving.ask_to_export, ("Ctrl+E",),
                 "Brackets, JSON Lines, CoNLL or TIGER-XML, of all sentences or the accepted ones"),
    Action("export_picture", "File:save", "Export the tree as a picture…",
           saving.ask_to_export_picture, ("Ctrl+Shift+E",), "SVG, PDF, PNG or LaTeX",
           enabled=has_tree),
    _on_document("close", "File:last", "Close", opening.close, ("Ctrl+W",)),
    Action("quit", "File:last", "Quit", lambda e: e.window.close(), ("Ctrl+Q",)),
]

_EDIT = [
    Action("undo", "Edit", "Undo", lambda e: e.session.undo(), ("Ctrl+Z",),
           "Take back one edit with its re-decode", icon="undo",
           enabled=lambda e: e.session.history.last_done is not None,
           caption=lambda e: _titled("Undo", e.session.history.last_done)),
    Action("redo", "Edit", "Redo", lambda e: e.session.redo(), ("Ctrl+Shift+Z", "Ctrl+Y"), icon="redo",
           enabled=lambda e: e.session.history.first_undone is not None,
           caption=lambda e: _titled("Redo", e.session.history.first_undone)),
    _on_sentence("copy", "Edit:clipboard", "Copy the tree", application.copy_tree, ("Ctrl+C",),
                 "As bracket text"),
    Action("paste", "Edit:clipboard", "Paste as a new document", opening.paste, ("Ctrl+V",),
           "Raw text or bracket text"),
    _on_sentence("paste_after", "Edit:clipboard", "Paste after this sentence", application.paste_after,
                 ("Ctrl+Shift+V",)),
    _on_document("edit_text", "Edit:text", "Edit the bracket text", lambda e: e.show_panel("text"),
                 ("Ctrl+T",), "Ctrl+Enter applies it, and Esc reverts"),
    Action("focus_tree", "Edit:text", "Back to the tree", lambda e: e.canvas.setFocus(), ("F6",),
           "From any panel, so that single keys work again"),
    _on_tree("correct_word", "Edit:words", "Correct the word…", historical.ask_to_correct, ("F2",),
             "On an empty element, change its kind; on a note, its text"),
    _on_tree("correct_lemma", "Edit:words", "Correct the lemma…", historical.ask_for_lemma, ("Shift+F2",)),
    _on_tree("split_word", "Edit:words", "Split the word…", words.ask_to_split, ("/",)),
    _on_tree("merge_words", "Edit:words", "Merge words", words.merge_words, ("_",),
             "The selected words, or one word and the next"),
    _on_tree("insert_word", "Edit:words", "Insert a word before…", partial(words.ask_to_insert, after=False),
             ("Ins", "<")),
    _on_tree("append_word", "Edit:words", "Insert a word after…", partial(words.ask_to_insert, after=True),
             ("Alt+Ins", ">")),
    _on_tree("delete_word", "Edit:words", "Delete the word", words.delete_word, ("Ctrl+Del", "Ctrl+Backspace")),
    _on_tree("insert_code", "Edit:notes", "Insert a CODE note…", historical.ask_to_insert_code, ("#",)),
    _on_tree("set_id", "Edit:notes", "Set the sentence's ID…", historical.ask_for_id),
    _on_document("renumber_ids", "Edit:notes", "Renumber the IDs", ids.renumber, (),
                 "Of the whole file, after a split or a merge; a sentence without an ID gets one"),
]

_GO = [
    _on_tree("left", "Go", "Previous word or bracket", partial(moving.follow_arrow, direction="left"), ("Left",),
             "In the outline, along the line and then out to the parent"),
    _on_tree("right", "Go", "Next word or bracket", partial(moving.follow_arrow, direction="right"), ("Right",)),
    _on_tree("up", "Go", "Bracket or line above", partial(moving.follow_arrow, direction="up"), ("Up",)),
    _on_tree("down", "Go", "Bracket, word or line below", partial(moving.follow_arrow, direction="down"),
             ("Down",)),
    _on_tree("first_word", "Go", "First word", partial(moving.go_to_end, end=0), ("Home",)),
    _on_tree("last_word", "Go", "Last word", partial(moving.go_to_end, end=-1), ("End",)),
    _on_tree("grow_left", "Go:select", "Grow the selection left", partial(moving.grow, direction=-1),
             ("Shift+Left",), "By a word, or from a bracket by a sister"),
    _on_tree("grow_right", "Go:select", "Grow the selection right", partial(moving.grow, direction=1),
             ("Shift+Right",)),
    _on_tree("select_all", "Go:select", "Select the whole sentence", moving.select_all, ("Ctrl+A",)),
    _on_tree("let_go", "Go:select", "Cancel", moving.let_go, ("Esc",),
             "End a preview, let go of what is held, shrink the selection or close a banner"),
    _on_tree("level_up", "Go:levels", "Level above", partial(moving.change_level, direction=1),
             ("Shift+Up",)),
    _on_tree("level_down", "Go:levels", "Level below", partial(moving.change_level, direction=-1),
             ("Shift+Down",)),
    _on_sentence("next_sentence", "Go:sentences", "Next sentence", partial(moving.step_sentence, direction=1),
                 ("J", "PgDown"), icon="next"),
    _on_sentence("previous_sentence", "Go:sentences", "Previous sentence",
                 partial(moving.step_sentence, direction=-1), ("K", "PgUp"), icon="previous"),
    _on_sentence("next_unaccepted", "Go:sentences", "Next sentence not accepted", moving.go_to_unreviewed,
                 ("Ctrl+J",)),
    _on_sentence("first_sentence", "Go:sentences", "First sentence", partial(moving.go_to_list_end, end=0),
                 ("Ctrl+Home",)),
    _on_sentence("last_sentence", "Go:sentences", "Last sentence", partial(moving.go_to_list_end, end=-1),
                 ("Ctrl+End",)),
    _on_document("go_to", "Go:sentences", "Sentence by number or ID…", moving.ask_for_sentence, ("Ctrl+G",)),
    _on_document("next_file", "Go:files", "Next file", partial(moving.step_file, direction=1), ("Ctrl+PgDown",)),
    _on_document("previous_file", "Go:files", "Previous file", partial(moving.step_file, direction=-1),
                 ("Ctrl+PgUp",)),
]

_BRACKET = [
    _on_tree("label", "Bracket", "Label…", labels.ask_for_label, ("L",),
             "Pin a new bracket or relabel one; typing a capital does the same"),
    _on_tree("pin", "Bracket", "Pin", brackets.pin, ("B",),
             "Pin a bracket or an empty element as it is; over words, make one and let the parser label it"),
    _on_tree("next_label", "Bracket", "Next label or tag", partial(labels.cycle, step=1), (".",),
             "In the model's order"),
    _on_tree("previous_label", "Bracket", "Previous label or tag", partial(labels.cycle, step=-1), (",",)),
    _on_tree("tag", "Bracket", "Correct the tag…", labels.ask_for_tag, ("T",)),
    _on_tree("bracket_above", "Bracket", "Add a bracket above…", labels.ask_for_bracket_above,
             ("^", "Ctrl+L"), "Makes a unary chain, or groups sisters with their empty elements"),
    _on_tree("remove", "Bracket", "Remove", brackets.remove, ("X", "Del", "Backspace"),
             "Ban the bracket, or delete the empty element"),
    _on_tree("start_left", "Bracket:edges", "Left edge out",
             partial(brackets.step_edge, edge="start", step=-1), ("[", "Alt+Left"),
             "The edge keys also move an empty element"),
    _on_tree("start_right", "Bracket:edges", "Left edge in",
             partial(brackets.step_edge, edge="start", step=1), ("{", "Alt+Right")),
    _on_tree("end_right", "Bracket:edges", "Right edge out", partial(brackets.step_edge, edge="end", step=1),
             ("]", "Ctrl+Right")),
    _on_tree("end_left", "Bracket:edges", "Right edge in", partial(brackets.step_edge, edge="end", step=-1),
             ("}", "Ctrl+Left")),
    _on_tree("attach", "Bracket:move", "Attach to…", attaching.ask_for_host, ("A",),
             "Lists the brackets that could take the selection; a digit chooses"),
    _on_tree("move_out", "Bracket:move", "Raise", attaching.raise_selection, ("Ctrl+Up",),
             "Attach the selection to the next host above"),
    _on_tree("move_in", "Bracket:move", "Lower", attaching.lower_selection, ("Ctrl+Down",),
             "Attach the selection to the phrase before it"),
    _on_tree("coordinate", "Bracket:move", "Coordinate", attaching.coordinate, ("&",),
             "The selected conjuncts; on a conjunction, the next wider pair"),
    _on_tree("hold", "Bracket:move", "Hold, or move here", attaching.hold_or_move, ("M",),
             "Hold the selection; then select its new parent and press again"),
    _on_tree("accept_level", "Bracket:fixes", "Accept the level", brackets.accept_level, ("Space",),
             "Pin this level and those under it, and move up", icon="level"),
    _on_tree("accept_subtree", "Bracket:fixes", "Pin all inside the selection", brackets.accept_subtree,
             ("Ctrl+B",)),
    _on_tree("lift", "Bracket:fixes", "Lift the fix", brackets.lift, ("U",), "Unpin or unban the selection"),
    _on_tree("lift_all", "Bracket:fixes", "Lift all fixes", brackets.lift_all, ("Ctrl+U",),
             "In this sentence"),
]

_ANNOTATE = [
    _on_tree("function_tag", "Annotate", "Function tag…", labels.ask_for_function_tag, ("F",),
             "It replaces its rival; on a word of a historical treebank, an extension of its tag"),
    *(
        _on_tree(f"function_tag_{rank + 1}", "Annotate", f"Common function tag {rank + 1}",
                 partial(labels.toggle_common_function_tag, rank=rank), (str(rank + 1),),
                 "" if rank else "Add or remove one of the nine commonest in the corpus or the model",
                 caption=partial(_function_tag_caption, rank=rank))
        for rank in range(9)
    ),
    _on_tree("offer_empty", "Annotate:empty", "Likeliest empty element here…", proposals.ask_for_offer, ("I",),
             "Inserts a whole wordless subtree with its antecedent; on an empty element, replaces it"),
    _on_tree("empty_before", "Annotate:empty", "Empty element before…",
             partial(empty_elements.ask_to_insert, after=False), ("E",),
             "It takes the index of a held bracket"),
    _on_tree("empty_after", "Annotate:empty", "Empty element after…",
             partial(empty_elements.ask_to_insert, after=True), ("*",)),
    _on_tree("index", "Annotate:index", "Coindex…", partial(empty_elements.coindex, gap=False), ("=",),
             "With the held bracket, or else by number"),
    _on_tree("gap_index", "Annotate:index", "Gap index…", partial(empty_elements.coindex, gap=True), ("+",),
             "With the held bracket, or else by number"),
    _on_tree("remove_index", "Annotate:index", "Remove the index", empty_elements.remove_index, ("-",)),
    _on_tree("propose", "Annotate:propose", "Propose missing empty elements", proposals.propose_missing, ("C",),
             "Previews them in this sentence"),
]

_SENTENCE = [
    _on_sentence("accept", "Sentence", "Accept and go on", review.accept, ("Return", "Enter"), icon="accept"),
    _on_sentence("flag", "Sentence", "Flag", review.flag, ("!",), "Mark the sentence to come back to",
                 icon="flag",
                 checked=lambda e: bool(e.session.sentence and e.session.sentence.status is Status.FLAGGED)),
    _on_sentence("reopen", "Sentence", "Mark as in progress", review.reopen),
    _on_sentence("comment", "Sentence", "Comment…", comments.on_sentence, (";",)),
    _on_tree("comment_on_bracket", "Sentence", "Comment on the bracket…", comments.on_bracket, (":",)),
    _on_sentence("answer_comment", "Sentence", "Answer the comment…",
                 partial(comments.on_open_thread, command=comments.answer), ("Ctrl+;",)),
    _on_sentence("resolve_comment", "Sentence", "Resolve the comment",
                 partial(comments.on_open_thread, command=comments.resolve), ("Alt+;",)),
    _on_sentence("dismiss", "Sentence", "Dismiss the notice", review.dismiss_notice, ("Ctrl+.",)),
    Action("annotator", "Sentence", "Your name…", review.ask_for_name, (), "Signs what you accept and say"),
    _on_tree("split_sentence", "Sentence:split", "Split before the selection", words.split_sentence,
             ("Ctrl+/",)),
    _on_tree("merge_sentences", "Sentence:split", "Merge with the next", words.merge_sentences,
             ("Ctrl+Shift+J",)),
    _on_sentence("delete_sentence", "Sentence:split", "Delete the sentence", words.delete_sentence,
                 ("Ctrl+Shift+Del", "Ctrl+Shift+Backspace")),
]

_REVIEW = [
    _on_tree("next_doubt", "Review", "Next doubtful place", review.next_doubt, ("D",),
             "Brackets, tags, function tags and proposed empty elements; the least likely first", icon="doubt"),
    _on_document("sort_by_doubt", "Review", "Sort sentences by doubt", application.sort_by_doubt, ("Ctrl+D",),
                 checked=lambda e: e.session.order.by_doubt),
    _on_document("filter", "Review", "Show sentences by status…", application.ask_for_filter),
    _on_tree("alternatives", "Review:other", "Preview the next alternative", review.preview_alternative,
             ("O",), "Other labels and attachments for the selected bracket"),
    *(
        _on_tree(f"alternative_{rank + 1}", "Review/Take an alternative", f"Take alternative {rank + 1}",
                 partial(review.take_alternative, rank=rank), (f"Alt+{rank + 1}",))
        for rank in range(ALTERNATIVES)
    ),
    _on_sentence("differences", "Review/Differences", "Show the parser's differences",
                 lambda e: e.assistant.advice.show_differences(not e.assistant.advice.shows_differences), ("G",),
                 "Mark where the parser disagrees with the tree", icon="differences",
                 checked=lambda e: e.assistant.advice.shows_differences),
    _on_tree("next_difference", "Review/Differences", "Next difference", review.next_difference, ("H",)),
    _on_tree("take", "Review/Differences", "Take it", review.take_offered, ("Y",),
             "The difference or the previewed alternative"),
    _on_tree("leave", "Review/Differences", "Leave it", review.leave_offered, ("R",),
             "Keep the tree as it is here"),
]

_MODEL = [
    Action("choose_model", "Model", "Find a model…",
           lambda e: e.choose("Use a model", application.models(e)), (),
           "Choose the parser by name"),
    Action("restart_parser", "Model", "Reload the model", application.restart_parser),
    Action("redecode", "Model:decode", "Re-decode after each fix",
           partial(application.switch, setting="redecode", name="Re-decoding"), ("Ctrl+R",),
           icon="redecode", checked=lambda e: e.settings.is_on("redecode")),
    Action("complete", "Model:decode", "Propose empty elements", proposals.switch_proposing, (),
           "Predicted sentences come complete", checked=lambda e: e.settings.is_on(COMPLETING)),
    _on_tree("fresh_parse", "Model:decode", "Parse the sentence afresh", review.parse_afresh, ("F5",),
             "Your fixes hold, and a loaded tree's function tags and empty elements"),
    _on_document("draft", "Model:decode", "Treat this file as a draft", application.switch_draft, (),
                 "A fix then re-decodes the whole sentence, not just the bracket around it",
                 checked=lambda e: e.session.document is not None and e.session.document.draft),
]

_VIEW = [
    Action("next_view", "View:views", "Next view", viewing.show_next_view, ("V",), "The selection is kept",
           on_tree=True),
    *(
        Action(f"view_{name}", "View:views", view.title, partial(viewing.show_view, name=name),
               (f"Ctrl+{number}",), view.summary, icon=name, checked=partial(viewing.is_shown, name=name))
        for number, (name, view) in enumerate(VIEWS.items(), 1)
    ),
    Action("zoom_in", "View", "Zoom in", lambda e: e.canvas.set_zoom(e.canvas.zoom * 1.2),
           ("Ctrl++", "Ctrl+="), icon="zoom-in"),
    Action("zoom_out", "View", "Zoom out", lambda e: e.canvas.set_zoom(e.canvas.zoom / 1.2), ("Ctrl+-",),
           icon="zoom-out"),
    Action("fit", "View", "Fit the whole tree", lambda e: e.canvas.fit(whole=not e.canvas.fits_whole),
           ("Ctrl+9",), icon="fit", checked=lambda e: e.canvas.fits_whole),
    Action("readable", "View", "Reading size", lambda e: e.canvas.fit(whole=False), ("Ctrl+0",),
           "Fit each tree as far as its words stay easy to read"),
    Action("panels", "View", "Give the sentence the whole window", lambda e: e.switch_panels(),
           ("F11", "Ctrl+Shift+H"), "Hides the panels and the toolbar", icon="panels",
           checked=lambda e: e.has_whole_window),
    _on_tree("fold", "View:fold", "Fold or unfold", moving.fold, ("Z",)),
    _on_tree("unfold_all", "View:fold", "Unfold all", lambda e: e.session.set_folded(frozenset()),
             ("Alt+Z",)),
    Action("iobes", "View:show", "IOBES tags",
           partial(application.switch, setting="iobes", name="IOBES tags"), ("Ctrl+I",),
           "Each level as the parser's tagger sees it", icon="iobes",
           checked=lambda e: e.settings.is_on("iobes")),
    Action("confidence", "View:show", "Confidence",
           partial(application.switch, setting="confidence", name="Confidence"), (),
           "Mark all that the parser doubts", checked=lambda e: e.settings.is_on("confidence")),
    *(
        Action(f"theme_{name}", "View/Theme", text, partial(application.set_theme, name=name),
               checked=partial(lambda name, e: e.settings.theme == name, name))
        for name, text in (("system", "The system's theme"), ("light", "Light theme"), ("dark", "Dark theme"))
    ),
]

_HELP = [
    Action("palette", "Help", "Command palette…", application.open_palette, ("Ctrl+K", "Ctrl+Shift+P"),
           "Find and run any action by name", icon="palette"),
]
# fmt: on

TOOLBAR = (
    "open save | undo redo | previous_sentence next_sentence | accept_level accept flag | "
    "next_doubt differences redecode | view_levels view_outline view_diagram iobes | "
    "zoom_out zoom_in fit panels | search palette"
)
ACTIONS = [*_FILE, *_EDIT, *_GO, *_BRACKET, *_ANNOTATE, *_SENTENCE, *_REVIEW, *_MODEL, *_VIEW, *_HELP]
