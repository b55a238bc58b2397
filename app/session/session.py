"""The state of one window, without widgets. To its files and its cursor it adds the parser, edits and undo."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Concatenate, ParamSpec

from PySide6.QtCore import Signal

from app.processes.parser_client import ParserClient
from app.session.cursor import Cursor
from app.session.history import Change, History, Step
from app.session.language import ENGLISH_MODELS, language_of
from app.session.order import Order
from app.session.selection import Selection
from app.session.settings import IN_ENGLISH, Settings
from app.session.vocabulary import KINDS, LabelsOnOffer
from app.session.wording import name_fix
from app.widgets.parts import delay
from parser_core.basics.errors import InputError
from parser_core.basics.limits import MAX_WORDS_TO_PARSE
from parser_core.corpus.collection import Corpus
from parser_core.corpus.sentence import Sentence
from parser_core.corpus.storage.stored import StoredDocument
from parser_core.edits.fixing import Edit, add_fixes
from parser_core.edits.notices import told
from parser_core.edits.wh_phrases import with_wh_partners
from parser_core.models.format import STARTS
from parser_core.parsing.latitude import Latitude, Mode, latitude
from parser_core.parsing.route import edited, needs_parser, outcome, with_decisions_pinned
from parser_core.project.file import Project, find_project
from parser_core.trees.fixes import CompletionFix, Fix, conflict
from parser_core.trees.scheme import Scheme
from parser_core.trees.tree import Address, Span, Tree

_SAMPLED_TREES = 150
_P = ParamSpec("_P")


def _replaced(before: Sentence, after: Sentence) -> str:
    """Names an earlier fix that a new one on the same words overrules."""
    new = [fix for fix in after.fixes if fix not in before.fixes] if before.words == after.words else []
    new = [fix for fix in new if not isinstance(fix, CompletionFix)]  # These only take in the latest edit.
    old = next((fix for fix in before.fixes if any(conflict(fix, each) for each in new)), None)
    return f", in place of your earlier fix ({name_fix(old)})" if old else ""


class Session(Cursor):
    document_changed = Signal()  # another document is open
    tree_changed = Signal()  # the current sentence was edited, parsed or re-decoded
    sentences_replaced = Signal(int, int, int, int)  # file, start, how many went, how many came
    order_changed = Signal()
    options_changed = Signal()
    project_changed = Signal()  # another project's file is open, or espalier.toml has been written
    edited = Signal(object)  # the Step that the user has just made
    wants_redecode = Signal(object, object, str)  # a Step, its Edit, and the Mode
    saved = Signal()
    told = Signal(str, bool)  # a message for the user, and whether it is a warning

    def __init__(self, client: ParserClient, settings: Settings) -> None:
        super().__init__()
        self.client, self.settings = client, settings
        self.history = History()
        self.project: Project | None = None  # None for a text that has no file yet
        self.language = ""  # of the document, unless it is English
        self.is_waived = False  # whether the user wants the English model on it all the same
        self._projects_model: str | None = None
        self._last_told = ("", False)
        self._remembering = delay(self, 1000, self.remember_place)
        self.sentence_changed.connect(self._remembering.start)
        self.saved.connect(self.remember_place)
        self.saved.connect(self.follow_project)
        client.loaded.connect(self._use_model)
        client.state_changed.connect(self.follow_model)
        client.trouble.connect(self._warn)

    def tell(self, message: str, warning: bool = False) -> None:
        self._last_told = (message, warning)
        self.told.emit(message, warning)

    def tell_too(self, message: str) -> None:
        """Add to the last message, which the user may not have read yet."""
        last, warning = self._last_told
        self.told.emit(f"{last.rstrip('.')}. {message}" if last else message, warning)

    def _warn(self, message: str) -> None:
        self.tell(message, warning=True)

    # Opening

    def open(
        self,
        document: StoredDocument | None,
        corpus: Corpus | None = None,
        folder: Path | None = None,
        tokenized: bool = False,
    ) -> None:
        """In place of all that was open, whose unsaved edits are given up."""
        self.close()
        self.corpus, self.folder, self.tokenized, self.history = corpus, folder, tokenized, History()
        self._show(document, None, same_corpus=False)

    def close(self) -> None:
        self.remember_place()
        super().close()

    def show_file(self, file: int, index: int | None = None) -> None:
        """Unsaved edits stay with the file that is left. `index` is by default the last place in it."""
        left, left_file = self.require_document(), self.file
        if file == left_file:
            self.go_to(self.index if index is None else index)
            return
        self.remember_place()
        self._show(self.open_file(file), index, same_corpus=True)
        if self.corpus and not (left.typing or self.history.touches(left)):
            self.corpus.release(left_file)

    def _show(self, document: StoredDocument | None, index: int | None, same_corpus: bool) -> None:
        self.document, self.order = document, Order(document)
        self.language = "" if document is None else language_of(document)
        self.is_waived = str(self.path) in self.settings.get(IN_ENGLISH, [])
        if document is not None:
            vocabulary = self._sample_vocabulary(document)
            # The files of one corpus share a vocabulary where they can, so that keys mean the same in each.
            if not (same_corpus and vocabulary.resembles(self.vocabulary)):
                self.vocabulary = vocabulary
        if index is None:
            index = self.settings.place_in(self.path) if self.path else 0
        self._load(index)
        self.remember_place()
        self.follow_project()
        self.document_changed.emit()
        self.sentence_changed.emit()

    def remember_place(self) -> None:
        if self.path:
            self.settings.remember_place(self.path, self.index, self.tokenized, self.folder)
            if self.is_waived and str(self.path) not in (waived := self.settings.get(IN_ENGLISH, [])):
                self.settings.set(IN_ENGLISH, [*waived, str(self.path)])

    def _sample_vocabulary(self, document: StoredDocument) -> LabelsOnOffer:
        sampled = range(0, len(document), max(len(document) // _SAMPLED_TREES, 1))
        sentences = [document[at] for at in sampled if not document.needs_parse(at)]
        trees = [each.tree for each in sentences if each.tree and not latitude(each).owns_tree]
        vocabulary = LabelsOnOffer(trees, psd=document.name.lower().endswith(".psd"))
        self._give_names(vocabulary)
        return vocabulary

    def _give_names(self, vocabulary: LabelsOnOffer) -> None:
        # Until the model has loaded, its names from last time keep the keys as they will be.
        names = self.client.info or self.settings.get("model_names", {})
        vocabulary.use_model(names, self.client.setup.disabled_labels, bool(self.parser_bar))

    def arrange(self, by_doubt: bool, shown: str) -> None:
        self.order.by_doubt, self.order.filter, self.order.person = by_doubt, shown, self.settings.annotator
        self.order.arrange()
        self.order_changed.emit()

    # The parser

    @property
    def is_foreign(self) -> bool:
        """Whether the model is English and the document is not, and the user has not chosen it so."""
        chosen = self._projects_model and self._projects_model == self.client.model
        return bool(self.language) and self.client.model in ENGLISH_MODELS and not (chosen or self.is_waived)

    def use_english_anyway(self) -> None:
        self.is_waived = True
        self.remember_place()
        self.follow_model()

    @property
    def parser_bar(self) -> str:
        """Why the parser says nothing at all about this document, if so."""
        if self.is_foreign:
            return f"the model is English, and this seems to be {self.language}"
        info = self.client.info  # It is the last model's until a start has loaded.
        is_blank = info.get("is_blank") or (self.client.model in STARTS and not info.get("trains"))
        return "the parser has not learnt a tree yet" if is_blank else ""

    def latitude(self, sentence: Sentence) -> Latitude:
        return latitude(sentence, self.require_document().draft)

    @property
    def is_predicted(self) -> bool:
        return bool(self.sentence and latitude(self.sentence).owns_tree)

    @property
    def mode(self) -> Mode:
        return self.latitude(self.sentence).mode if self.sentence else "decode"

    @property
    def parser_helps(self) -> bool:
        """A model of another scheme is kept away from loaded trees: it would write its own labels in them."""
        if self.sentence is None or not self.client.is_available:
            return False
        fits = self.vocabulary.model_fits or (latitude(self.sentence).owns_tree and not self.parser_bar)
        return fits and 0 < len(self.sentence.words) <= MAX_WORDS_TO_PARSE

    @property
    def will_redecode(self) -> bool:
        return self.parser_helps and self.settings.is_on("redecode")

    def completes(self, sentence: Sentence | None = None) -> bool:
        """Whether empty elements are proposed unasked: in this sentence, or else in new predictions."""
        is_prediction = sentence is None or latitude(sentence).may_propose
        return is_prediction and self.client.info.get("completes", False) and self.client.setup.complete

    @property
    def scheme(self) -> Scheme:
        return self.vocabulary.scheme

    def follow_project(self) -> None:
        """Reads the open file's project anew. The scheme follows it, and the parser's set-up."""
        before = self.project
        try:
            self.project = find_project(self.path) if self.path else None
        except InputError as error:
            self.project = None
            self._warn(str(error))
        self.vocabulary.use_project(self.project)
        setup = self.settings.parser_setup()
        setup = setup.in_project(self.project) if self.project else setup
        named = self.settings.model_in(self.project) if self.project else None
        model = self.client.model if named == self._projects_model else named or setup.model
        self._projects_model = named
        self.client.set_up(replace(setup, model=model))
        self._give_names(self.vocabulary)
        if self.project != before:
            self.project_changed.emit()

    def follow_model(self) -> None:
        self._give_names(self.vocabulary)
        self.options_changed.emit()

    def _use_model(self) -> None:
        if self.client.model == self.settings.parser_setup().model:
            self.settings.set("model_names", {kind: self.client.info.get(kind, []) for kind in KINDS})
        self.order.doubts = [None] * len(self.order.doubts)

    # Editing

    def fix(self, title: str, fixes: Sequence[Fix], select: Span | None = None) -> None:
        self.edit(title, add_fixes(self.tree, self.fixes, fixes), select)

    def apply(
        self,
        title: str,
        make: Callable[Concatenate[Tree, Any, _P], Edit],
        *args: _P.args,
        **kwargs: _P.kwargs,
    ) -> None:
        """Make an edit from the current tree and fixes, which are its first two arguments."""
        self.edit(title, make(self.tree, self.fixes, *args, **kwargs))

    def edit(self, title: str, edit: Edit, select: Span | None = None) -> None:
        """Edit the current sentence. That shows at once, and its re-decode joins the same undo step."""
        before, mode = self.sentence, self.mode
        assert before is not None
        helped = self.parser_helps if before.needs_parse else self.will_redecode
        complete = helped and self.completes(before)
        edit = with_wh_partners(self.tree, edit, self.scheme, complete, self.vocabulary.trees)
        edit = with_decisions_pinned(before, edit)
        made = outcome(before, edit, complete=complete)
        after = edited(before, made)
        if (after.tree, after.fixes) == (before.tree, before.fixes):
            return
        if after.notice and self.history.makes_good(self.require_document(), self.index, after):
            after = replace(after, notice="")

        def follow(step: Step) -> None:
            step.notices = made.notices
            if helped and needs_parser(before, edit, complete):
                self.wants_redecode.emit(step, edit, mode)

        change = Change.of(self.require_document(), self.index, after)
        self.commit(title, [change], edit.focus, select, follow)
        self.tell(
            told(made.notices) or title + _replaced(before, after),
            warning=any(each.lasts for each in made.notices),
        )

    def replace_sentence(self, title: str, sentence: Sentence) -> Step:
        return self.commit(title, [Change.of(self.require_document(), self.index, sentence)])

    def commit(
        self,
        title: str,
        changes: list[Change],
        focus: Address | None = None,
        span: Span | None = None,
        follow: Callable[[Step], None] | None = None,
    ) -> Step:
        """Make changes, in any files of the corpus, as one undo step.

        `follow` runs before any view hears of the step, so that the parser can start on it sooner.
        """
        step = Step(title, changes, self.selection)
        self._apply(changes)
        if len(changes) == 1:
            # The document may have given a new tree the file's own wrapper.
            change = changes[0]
            change.after = [change.document[change.start + at] for at in range(len(change.after))]
        self.history.push(step)
        if follow:
            follow(step)
        self.held = None
        if (outline := self.outline) and self.selection:
            if focus is not None and focus in outline.nodes:
                self.selection = outline.select(focus)
            elif span and not (self.selection.is_bracket and self.selection.span == span):
                self.selection = outline.select_span(span)
        step.selection_after = self.selection
        self._announce(changes)
        self.edited.emit(step)
        return step

    def undo(self) -> None:
        if step := self.history.last_done:
            self._travel([change.inverse() for change in reversed(step.changes)], -1, step.selection_before)
            self.tell(f"Undone: {step.title}")

    def redo(self) -> None:
        if step := self.history.first_undone:
            self._travel(step.changes, 1, step.selection_after)
            self.tell(f"Redone: {step.title}")

    def put(self, document: StoredDocument, index: int, sentence: Sentence, by_user: bool) -> None:
        """Take in the parser's work, which is no undo step of its own."""
        document.replace(index, index + 1, [sentence], by_user)
        self.sentences_replaced.emit(self.file_of(document), index, 1, 1)
        if document is self.document and index == self.index:
            self._read_sentence()
            self.tree_changed.emit()

    def _travel(self, changes: list[Change], direction: int, selection: Selection | None) -> None:
        """Goes to where the changes are, unless one of them is in the sentence on screen."""
        if all(change.document is not self.document for change in changes):
            self.show_file(self.file_of(changes[0].document), changes[0].start)
        self._apply(changes)
        self.history.position += direction
        starts = [change.start for change in changes if change.document is self.document]
        if moved := self.index not in starts:
            self._load(starts[0])
        if selection and self.outline and len(changes) == 1:
            self.selection = selection.carried_to(self.outline)
        self._announce(changes)
        if moved:
            self.sentence_changed.emit()

    def _apply(self, changes: list[Change]) -> None:
        """All or nothing."""
        document = self.require_document()
        for done, change in enumerate(changes):
            try:
                change.make()
            except InputError:
                for made in reversed(changes[:done]):
                    made.inverse().make()
                raise
        for change in changes:
            if change.document is document:
                self.order.spliced(change.start, len(change.before), len(change.after))
        self.index, self.selection_is_chosen = max(0, min(self.index, len(document) - 1)), False
        self._read_sentence()

    def _announce(self, changes: list[Change]) -> None:
        for change in changes:
            file = self.file_of(change.document)
            self.sentences_replaced.emit(file, change.start, len(change.before), len(change.after))
        if any(len(change.before) != len(change.after) for change in changes):
            self.order_changed.emit()
            self.sentence_changed.emit()
        self.tree_changed.emit()
        self.selection_changed.emit()
