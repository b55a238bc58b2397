"""What the Penn bracketing guidelines (Bies and others, 1995) ask of a complete tree."""

import re
from collections.abc import Iterator

from parser_core.checks.problem import Problem
from parser_core.edits.links import links
from parser_core.edits.losses import describe
from parser_core.trees.labels import category, split_label, split_trace
from parser_core.trees.tree import Address, Leaf, Located, Tree
from parser_core.trees.wordless import empty_leaves, label_of, name_wordless

_WH_PHRASE = re.compile(r"WH(NP|PP|ADVP|ADJP)")
_CLAUSES = frozenset({"S", "SQ", "SINV"})
_SENTENTIAL = _CLAUSES | {"SBAR", "SBARQ", "FRAG"}
_PASSIVE_AUXILIARIES = frozenset(
    "be am is are was were been being 'm 're get gets got gotten getting".split()  # noqa: SIM905
)
# These stand after "be" without being passive: "they are gone".
_NOT_PASSIVE = frozenset({"gone", "been", "got", "come", "done", "finished"})


def has_empty_elements(tree: Tree) -> bool:
    """Whether the tree has any of the Penn kind. The historical treebanks' follow other guidelines."""
    return any(leaf.tag == "-NONE-" for leaf in empty_leaves(tree))


def guideline_problems(tree: Tree) -> list[Problem]:
    """Missing and ill-fitting empty elements. Only a treebank that writes them should be asked."""
    words, arcs = tree.words, links(tree)
    bound = {arc.target.address for arc in arcs if arc.target}
    problems = []
    for place in tree.locate():
        node, address = place[:2]
        if not isinstance(node, Tree):
            continue
        if _heads_a_clause(tree, address) and address not in bound:
            problems.append(Problem("no-trace", f"{describe(place, words)} has no trace", address))
        if _lacks_subject(node):
            problems.append(Problem("no-subject", f"{describe(place, words)} has no subject", address))
        if _is_passive(tree, address) and not _has_object_trace(node):
            message = f"the passive {describe(place, words)} has no trace of its object"
            problems.append(Problem("no-passive-trace", message, address))
    for arc in arcs:
        if arc.target and arc.kind != "gap":
            problems += _misfit(tree, arc.source, arc.target, words)
    return [problem for problem in problems if not _is_broken_off(tree, problem.address)]


def _names(node: Tree) -> list[str]:
    return [category(label_of(child)) for child in node.children]


def _is_broken_off(tree: Tree, address: Address) -> bool:
    """Unfinished and retracted speech lacks what it lacks."""
    labels = (split_label(label_of(tree.at(address[:depth]))) for depth in range(len(address) + 1))
    return any(label.category == "EDITED" or "UNF" in label.function_tags for label in labels)


def _heads_a_clause(tree: Tree, address: Address) -> bool:
    """A wh-phrase in front of a clause, as against one inside another, or in "Why not?"."""
    parent = tree.at(address[:-1])
    return (
        _WH_PHRASE.fullmatch(category(label_of(tree.at(address)))) is not None
        and isinstance(parent, Tree)
        and category(parent.label) in ("SBAR", "SBARQ")
        and not _CLAUSES.isdisjoint(_names(parent))
    )


def _lacks_subject(node: Tree) -> bool:
    """A noun phrase before the verb counts even without SBJ, which some treebanks do not write."""
    names = _names(node)
    if category(node.label) not in _CLAUSES or "VP" not in names:
        return False
    labels = [split_label(label_of(child)) for child in node.children]
    candidates = labels[: names.index("VP")] if category(node.label) == "S" else labels
    return not any("SBJ" in label.function_tags for label in labels) and not any(
        label.category == "NP" and not label.function_tags for label in candidates
    )


def _verbs(node: Tree) -> list[Leaf]:
    return [child for child in node.children if isinstance(child, Leaf) and child.tag.startswith("VB")]


def _is_passive(tree: Tree, address: Address) -> bool:
    """A participle's VP under "be" or "get", or after a noun as a reduced relative clause."""
    node = tree.at(address)
    assert isinstance(node, Tree)
    verbs = _verbs(node)
    if category(node.label) != "VP" or "VP" in _names(node) or not verbs:
        return False
    if verbs[0].tag != "VBN" or verbs[0].text.lower() in _NOT_PASSIVE:
        return False
    for depth in reversed(range(len(address))):
        above = tree.at(address[:depth])
        assert isinstance(above, Tree)
        if auxiliaries := _verbs(above):
            return auxiliaries[-1].text.lower().replace("’", "'") in _PASSIVE_AUXILIARIES
        if category(above.label) != "VP":  # A VP without a verb only coordinates others.
            return category(above.label) == "NP" and _names(above)[0] == "NP"
    return False


def _has_object_trace(node: Tree) -> bool:
    """It may lie deeper: in a stranded preposition's phrase, or as the subject of a complement."""
    return any(
        it.tag == "-NONE-" and split_trace(it.text)[0] not in ("0", "*U*") for it in empty_leaves(node)
    )


def _misfit(tree: Tree, source: Located, target: Located, words: list[str]) -> Iterator[Problem]:
    holder = source.node if isinstance(source.node, Tree) else tree.at(source.address[:-1])
    assert isinstance(holder, Tree)
    trace = holder.children[0]
    if len(holder.children) > 1 or not isinstance(trace, Leaf) or trace.tag != "-NONE-":
        return
    if trace.text != "0" and not _fits(holder.label, label_of(target.node)):
        message = f"the trace {name_wordless(holder)} does not fit its antecedent, {describe(target, words)}"
        yield Problem("trace-category", message, source.address)


def _fits(trace: str, antecedent: str) -> bool:
    own, other = category(trace), category(antecedent)
    if wh_phrase := _WH_PHRASE.fullmatch(other):
        other = wh_phrase[1]
    is_nominal = own == "NP" and not {"NOM", "SBJ", "TTL"}.isdisjoint(split_label(antecedent).function_tags)
    return own == other or is_nominal or {own, other} <= _SENTENTIAL or "UCP" in (own, other)
