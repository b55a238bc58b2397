from app.assistant.suggestions import describe_alternative
from parser_core.formats.brackets.reader import parse_tree
from parser_core.parsing.alternatives import Alternative
from parser_core.trees.fixes import Forbid


def test_a_ban_on_the_parent_names_its_words_though_the_selected_bracket_goes_too():
    tree = parse_tree("(S (VB see) (NP (NP (JJ old) (NNS men)) (RB here)))")
    flat = parse_tree("(S (VB see) (JJ old) (NNS men) (RB here))")
    own, parent = (
        describe_alternative(tree, (1, 3), Alternative(kind, Forbid(*span), flat, 0.5))
        for kind, span in (("removal", (1, 3)), ("attachment", (1, 4)))
    )
    assert own.detail == "remove this one"
    assert "old men here" in parent.detail
