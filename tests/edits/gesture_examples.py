"""Trees are written without tags where a test does not care: each word gets its tag from this list."""

import re

from parser_core.edits.regrouping import Phrases
from parser_core.formats.brackets.reader import parse_tree
from parser_core.trees.scheme import PENN

_TAGS = {"DT": "the a", "IN": "with of in on", "CC": "and or", "VBD": "saw ate left sang", "JJ": "old tall"}
_TAGS |= {",": ",", ".": ".", "-LRB-": "-LRB-", "-RRB-": "-RRB-", "POS": "'s", "WP": "who", "WRB": "where"}
_TAG_OF = {word: tag for tag, words in _TAGS.items() for word in words.split()}


def tree_of(text):
    """[NP the man] is (NP (DT the) (NN man)), and *T* is an empty element."""

    def leaf(found):
        word = found[1]
        return f" ({'-NONE-' if word[0] in '*0' else _TAG_OF.get(word, 'NN')} {word})"

    return parse_tree(re.sub(r" ([^\s\[\]]+)", leaf, text).replace("[", "(").replace("]", ")"))


def phrases_of(text, scheme=PENN):
    return Phrases(tree_of(text), scheme)


def span_of(tree, text):
    words = text.split()
    start = next(at for at in range(len(tree.words)) if tree.words[at : at + len(words)] == words)
    return start, start + len(words)
