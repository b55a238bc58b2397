"""Where the user is in the open files: the sentence on screen, and what is selected, held and folded in it."""

from PySide6.QtCore import Signal

from app.session.open_files import OpenFiles
from app.session.order import Order
from app.session.selection import Outline, Selection
from app.session.vocabulary import LabelsOnOffer
from app.session.wording import NOTHING_OPEN
from parser_core.basics.errors import InputError
from parser_core.corpus.sentence import Sentence, shown_tree
from parser_core.trees.fixes import Fix
from parser_core.trees.tree import Address, Span, Tree


class Cursor(OpenFiles):
    sentence_changed = Signal()  # another sentence is current
    selection_changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.index = 0
        self.order = Order(None)
        self.vocabulary = LabelsOnOffer()
        self.sentence: Sentence | None = None
        self.outline: Outline | None = None
        self.selection: Selection | None = None
        self.selection_is_chosen = False  # by the user, and not merely left by an edit or a new sentence
        self.held: Selection | None = None
        self.climbed_from: Address = ()
        self.level = 1
        self.folded: frozenset[Span] = frozenset()

    @property
    def tree(self) -> Tree:
        """The tree on screen, which is flat until the sentence has been parsed."""
        return self.selected().outline.tree

    @property
    def fixes(self) -> tuple[Fix, ...]:
        return self.sentence.fixes if self.sentence else ()

    def require_sentence(self) -> Sentence:
        if self.sentence is None:
            raise InputError(NOTHING_OPEN)
        return self.sentence

    def go_to(self, index: int, address: Address | None = None, span: Span | None = None) -> None:
        """Make a sentence current, and perhaps select a node or a span in it."""
        if index != self.index:
            self._load(index)
            self.sentence_changed.emit()
        if self.outline and address in self.outline.nodes:
            self.select(self.outline.select(address or ()))
        elif self.outline and span and self.outline.words and span[0] <= span[1] <= len(self.outline.words):
            self.select(self.outline.select_span(span))

    def _load(self, index: int) -> None:
        self.index = max(0, min(index, len(self.document or ()) - 1))
        self.selection, self.held, self.level, self.folded = None, None, 1, frozenset()
        self._read_sentence()

    def _read_sentence(self) -> None:
        self.selection_is_chosen &= self.selection is not None
        self.sentence = sentence = self.document[self.index] if self.document else None
        if sentence is None or sentence.damage:
            self.outline = self.selection = self.held = None
            return
        tree = shown_tree(sentence)
        if sentence.tree:
            self.vocabulary.learn(tree)
        if self.outline is None or self.outline.tree != tree:
            self.outline = Outline.of(tree)
        outline = self.outline
        self.folded = self.folded.intersection(outline.levels)
        self.level = min(self.level, max(outline.levels.values(), default=1))
        self.held = self.held and self.held.carried_to(outline)
        if self.selection:
            self.selection = self.selection.carried_to(outline)
        elif outline.leaves:
            self.selection = outline.select((outline.words or outline.leaves)[0].address)

    # The selection

    def select(self, selection: Selection, follow_level: bool = True) -> None:
        self.selection, self.selection_is_chosen = selection, True
        if follow_level and selection.level:
            self.level = selection.level
        above = (
            selection.outline.nodes.get(selection.focus[:depth]) for depth in range(len(selection.focus))
        )
        self.folded -= {(place.start, place.end) for place in above if place}
        self.selection_changed.emit()

    def select_node(self, address: Address) -> None:
        self.select(self.selected().outline.select(address))

    def select_word(self, position: int) -> None:
        self.select_node(self.selected().outline.words[position].address)

    def select_span(self, span: Span) -> None:
        self.select(self.selected().outline.select_span(span))

    def selected(self) -> Selection:
        self.require_document()
        if self.selection is None:
            raise InputError("This tree cannot be read. Mend it under Bracket text first.")
        return self.selection

    def selected_words(self) -> Selection:
        if not self.selected().has_words:
            raise InputError("Select words or a bracket over words.")
        return self.selected()

    def selected_bracket(self) -> Selection:
        """From words, the bracket around them. (NP *) in a historical treebank counts as a bracket."""
        selection = self.selected()
        if not selection.is_bracket and (selection.has_words or selection.label == "-NONE-"):
            selection = selection.parent()
            if not selection.is_bracket:
                raise InputError("Select a bracket.")
        return selection

    def hold(self, selection: Selection | None) -> None:
        self.held = selection
        self.selection_changed.emit()

    def go_to_level(self, level: int) -> None:
        if first := self.selected().outline.first_at_level(level):
            self.select(first)

    def set_folded(self, folded: frozenset[Span]) -> None:
        self.folded = folded
        self.selection_changed.emit()
