"""Keys and clicks of a simulated annotator who takes sentences to their gold trees in the window.

python -m tests.benchmarks.window_hands [--set masc-wide/dev] [--sentences 20] [--mouse] [--no-gestures]

The sentences are a seeded sample of those that need an edit. Every key and click is a real event, and a drag
counts as one click. By keyboard, the annotator takes the shortest way to each selection.
"""

import random
import re
from collections import Counter, deque

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from app.assistant.suggestions import describe_wordless
from app.commands import opening
from app.session.selection import Selection
from parser_core import Forbid, Require, load_parser
from parser_core.edits.attaching import attachments
from parser_core.edits.fixing import chain_addresses, function_tags
from parser_core.training.simulation import correct
from parser_core.trees.completion_scores import count_edits
from parser_core.trees.scheme import PENN
from parser_core.trees.wordless import empty_leaves, node_names, wordless_subtrees
from tests.benchmarks.corpora import benchmark_options, sentences
from tests.benchmarks.windows import ready_window, run_until, scratch_home

LEFT, PLAIN, SHIFT = (
    Qt.MouseButton.LeftButton,
    Qt.KeyboardModifier.NoModifier,
    Qt.KeyboardModifier.ShiftModifier,
)


def shortest_way(session, span, is_wanted):
    """The arrow keys that lead to a selection."""
    outline = session.outline
    start = (session.selection.anchor, session.selection.focus, session.level, session.climbed_from)
    ways, waiting = {start: []}, deque([start])
    while True:
        anchor, focus, level, climbed = state = waiting.popleft()
        if is_wanted(here := Selection(outline, anchor, focus)):
            return ways[state]
        steps = {"Left": here.stepped(-1, (), level), "Right": here.stepped(1, (), level)}
        steps |= {"Up": here.parent(), "Down": here.child(climbed)}
        steps |= {
            "Home": outline.select(outline.words[0].address),
            "End": outline.select(outline.words[-1].address),
        }
        if span[0] <= here.span[0] and here.span[1] <= span[1] and set(span) & set(here.span):
            steps |= {"Shift+Left": here.grown(-1), "Shift+Right": here.grown(1)}
        for key, to in steps.items():
            new_level = level if key in ("Left", "Right") else to.level or level
            new_climbed = focus if key == "Up" and climbed[: len(focus)] != focus else climbed
            if (reached := (to.anchor, to.focus, new_level, new_climbed)) not in ways:
                ways[reached] = [*ways[state], key]
                waiting.append(reached)


class Hands:
    def __init__(self, editor, mouse):
        self.editor, self.session, self.canvas, self.mouse = editor, editor.session, editor.canvas, mouse
        self.counts, self.task = Counter(), ""

    def settle(self):
        run_until(lambda: not self.editor.assistant.redecoder.is_busy)

    def press(self, *keys, task=None):
        for key in keys:
            self.counts[task or self.task] += 1
            if len(key) == 1:
                QTest.keyClick(QApplication.focusWidget(), key, SHIFT if key.isupper() else PLAIN)
            else:
                combination = QKeySequence(key)[0]
                QTest.keyClick(QApplication.focusWidget(), combination.key(), combination.keyboardModifiers())
        self.settle()

    def answer(self, text):
        """Types no more than it takes to make the text the prompt's choice."""
        prompt = self.editor.prompt
        for character in text:
            if prompt.question:
                run_until(lambda: self.session.client.is_idle)
                if [choice.answer for choice in prompt.list.choices[:1]] == [text]:
                    break
            self.press(character)
        self.press("Return")

    def point(self, address, across=0.5):
        self.canvas.reveal(box := self.canvas.box_of(address))
        rect = self.canvas.rect_of(box)
        return QPoint(round(rect.left() + across * rect.width()), round(rect.top() + 0.6 * rect.height()))

    def click(self, address, modifier=PLAIN):
        self.counts["clicks"] += 1
        QTest.mouseClick(self.canvas.viewport(), LEFT, modifier, self.point(address))

    def drag(self, source, target, across=0.5):
        self.counts["clicks"] += 1
        viewport = self.canvas.viewport()
        QTest.mousePress(viewport, LEFT, PLAIN, start := self.point(source, across))
        QTest.mouseMove(viewport, start + QPoint(12, 0))
        QTest.mouseMove(viewport, end := self.point(target))
        QTest.mouseRelease(viewport, LEFT, PLAIN, end)
        self.settle()

    def select(self, span, address=None):
        """A node, or else anything over these words."""

        def is_wanted(selection):
            if address is not None:
                return selection.is_single and selection.focus == address
            is_in_chain = selection.is_bracket and len(self.session.tree.chains().get(span, ())) > 1
            return selection.span == span and not (is_in_chain or selection.has_empty_edge)

        if not self.mouse:
            self.press(*shortest_way(self.session, span, is_wanted), task="moving")
        elif not is_wanted(self.session.selection):
            words, brackets = self.session.outline.words, chain_addresses(self.session.tree, span)
            if address is not None or len(brackets) == 1:
                self.click(brackets[0] if address is None else address)
            elif span[1] - span[0] == 1:
                self.click(words[span[0]].address)
            else:
                self.drag(words[span[0]].address, words[span[1] - 1].address)
        assert is_wanted(self.session.selection), (span, address, self.session.selection.span)

    def make(self, tree, step):
        self.task = "brackets"
        if isinstance(step, Forbid):
            self.select(step.span)
            self.press("x")
        elif isinstance(step, Require):
            self.select(step.span)
            self.answer(" ".join(step.labels))
        elif step.kind == "coordinate":
            self.select(step.span)
            self.press("&")
        elif step.kind == "attach":
            self._attach(tree, step)
        else:
            self._move_edge(tree, step)
        return self.session.tree

    def _attach(self, tree, step):
        phrase, host = chain_addresses(tree, step.span), step.phrases.brackets[step.host]
        if self.mouse and phrase:
            chain = [each for each in step.phrases.brackets if each.span == host.span]
            self.drag(phrase[0], chain_addresses(tree, host.span)[chain.index(host)])
        else:
            self.select(step.span)
            number = [each.host for each in attachments(step.phrases, step.span)].index(step.host) + 1
            self.press("a", *str(number))
            if self.editor.prompt.question:
                self.press("Return")

    def _move_edge(self, tree, step):
        (start, end), new = step.span, step.new_span
        bracket, is_end = chain_addresses(tree, step.span)[0], start == new[0]
        if self.mouse and len(self.canvas.box_of(bracket).pieces) == 1:
            word = self.session.outline.words[new[1] - 1 if is_end else new[0]]
            self.drag(bracket, word.address, 0.995 if is_end else 0.005)
            return
        self.select(step.span, bracket)
        is_wider = new[1] - new[0] > end - start
        self.press(
            {(True, True): "]", (True, False): "}", (False, True): "[", (False, False): "{"}[is_end, is_wider]
        )

    def mend_labels(self, gold):
        self.task = "tags"
        for position, tag in enumerate(gold.tags):
            if self.session.tree.tags[position] != tag:
                self.select((position, position + 1), self.session.outline.words[position].address)
                self.press("t")
                self.answer(tag)
        self.task = "function tags"
        for name, tags in function_tags(gold).items():
            for tag in [*tags, *function_tags(self.session.tree).get(name, ())]:
                present = function_tags(self.session.tree).get(name, tags)
                if (tag in tags) != (tag in present):
                    names = node_names(self.session.tree.locate())
                    self.select(name[:2], next(address for address in names if names[address] == name))
                    self._toggle(tag, beside=tag in tags and bool(set(tags) & set(present)))

    def _toggle(self, tag, beside):
        keyed = self.session.vocabulary.keyed_function_tags()
        if tag in keyed and not beside:
            self.press(str(keyed.index(tag) + 1))
        else:
            self.press("f")
            self.answer("+" * beside + tag)

    def mend_empty_elements(self, gold):
        """Deletes those that are wrong, and takes the missing ones from the parser's offers."""
        self.task = "empty elements"

        def listed(tree):
            return {
                at: (each.position, [leaf.text for leaf in empty_leaves(each.shape)], each.antecedents)
                for at, each in wordless_subtrees(tree).items()
            }

        wanted = listed(gold)
        while wrong := [at for at, each in listed(self.session.tree).items() if each not in wanted.values()]:
            self.select((-1, -1), wrong[0])
            self.press("x")
        for address, each in wanted.items():
            if each not in listed(self.session.tree).values():
                word = max(each[0] - 1, 0)
                self.select((word, word + 1), self.session.outline.words[word].address)
                self._take_offer(" ".join(describe_wordless(gold, address)))

    def _take_offer(self, wanted):
        self.press("i")
        run_until(lambda: self.session.client.is_idle)
        choices = self.editor.prompt.list.choices if self.editor.prompt.question else []
        offers = [re.sub(r"-\d+", "", choice.answer) for choice in choices]
        if (wanted := re.sub(r"-\d+", "", wanted)) in offers:
            self.press(*["Down"] * offers.index(wanted), "Return")
        else:
            self.press("Esc")


def main():
    arguments = benchmark_options(__doc__)
    arguments.add_argument("--set", default="masc-wide/dev")
    arguments.add_argument("--sentences", type=int, default=20)
    arguments.add_argument("--mouse", action="store_true")
    arguments.add_argument("--no-gestures", action="store_true", help="only pin and ban")
    options = arguments.parse_args()
    golds = [gold for gold in sentences(options, options.set) if 8 <= len(gold.words) <= 35]
    random.Random(0).shuffle(golds)
    golds = golds[: 4 * options.sentences]
    parsed = load_parser(options.model).parse(gold.words for gold in golds)
    golds = [gold for gold, tree in zip(golds, parsed, strict=True) if tree.chains() != gold.chains()]
    golds = golds[: options.sentences]
    with scratch_home() as folder, ready_window(options.model) as window:
        window.resize(1366, 768)
        (text := folder / "text.txt").write_text(
            "".join(f"{' '.join(gold.words)}\n" for gold in golds), "utf-8"
        )
        opening.open_paths(window.editor, [text], tokenized=True)
        session, hands, left = window.session, Hands(window.editor, options.mouse), 0
        run_until(window.isActiveWindow)
        window.canvas.setFocus()
        for gold in golds:
            run_until(lambda: session.sentence.tree)
            for _ in range(2):  # A corrected tag may move a bracket.
                correct(session.tree, gold, "up", hands.make, (), None if options.no_gestures else PENN)
                hands.mend_labels(gold)
            hands.mend_empty_elements(gold)
            if wrong := count_edits(gold, session.tree).total:
                left += wrong
                print(f"Left to the bracket text:\n  {session.tree}\n  {gold}")
            hands.press("Return", task="accepting")
        clicks = hands.counts.pop("clicks", 0)
        print(f"{len(golds)} sentences, {sum(len(gold.words) for gold in golds)} words, {left} edits left")
        print(f"{hands.counts.total()} keys and {clicks} clicks: {dict(hands.counts)}")


if __name__ == "__main__":
    main()
