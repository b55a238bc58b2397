import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from parser_core.formats.brackets import balance
from parser_core.formats.brackets.reader import parse_tree
from parser_core.formats.brackets.scanner import describe_damage, scan

GOOD = "(S (NP (NN rain)) (VP (VBD fell)) (. .))"
SHORT = "(S (NP (NN hail) (VP (VBD fell)) (. .))"
LONG = "(S (NP (NN snow))) (VP (VBD fell)) (. .))"


def found(text):
    return [(text[start:end], sound) for start, end, sound in scan(text.encode())]


@pytest.mark.parametrize("wrapper", ["{}", "( {} )", "(TOP {})"])
@pytest.mark.parametrize("between", ["\n", "\r\n", "\r", "\n\n", "\n# a note (open\n", "\n/* ( (S */\n"])
def test_a_missing_and_a_later_extra_bracket_do_not_swallow_the_trees_between(wrapper, between):
    trees = [wrapper.format(tree) for tree in (GOOD, SHORT, GOOD, GOOD, LONG, GOOD)]
    assert found(between.join(trees)) == [(tree, GOOD in tree) for tree in trees]


def test_trees_on_one_line_survive_damage_between_them():
    trees = [f"(TOP {tree})" for tree in (GOOD, SHORT, GOOD)]
    assert found(" ".join(trees)) == [(tree, GOOD in tree) for tree in trees]


def test_indented_trees_survive_damage_between_them():
    trees = [GOOD, SHORT, GOOD, LONG, GOOD]
    assert found("".join(f"  {tree}\n" for tree in trees)) == [(tree, tree == GOOD) for tree in trees]


def test_a_tree_with_no_indentation_at_all_is_one_tree():
    tree = "(ROOT\n(S\n(NP (NN rain))\n(VP (VBD fell)\n(NP (NN today)))\n(. .)))"
    assert found(f"{tree}\n{tree}\n") == [(tree, True)] * 2


@pytest.mark.parametrize(
    "before",
    [
        "<S ID=1>\n",
        "</S>\n<S>",
        ";; lisp (\n",
        "// c )\n",
        "/~*\n(a (b c))\n*~/\n",
        "wsj_1\t",
        "&&\nA1\n",
        "# 1) a\nTree 12\n",
    ],
)
def test_other_treebanks_comments_are_passed_over(before):
    assert found(f"{before}{GOOD}\n{before}{GOOD}") == [(GOOD, True)] * 2


@pytest.mark.parametrize("stray", ["Some title", "ain)) (VP (VBD fell)) (. .))", "(())", "/* never closed"])
def test_text_that_is_no_tree_is_damage(stray):
    assert found(f"{GOOD}\n\n(TOP {GOOD})\n".replace("\n\n", f"\n#\n{stray}\n"))[1:] == [
        (stray, False),
        (f"(TOP {GOOD})", True),
    ]


def test_a_lone_backslash_does_not_borrow_a_later_trees_extra_bracket():
    first = r"(S (NP (DT a) (SYM \)))"
    assert found(f"{first}\n\n{GOOD})\n{GOOD}") == [(first, True), (GOOD + ")", False), (GOOD, True)]


@pytest.mark.parametrize(
    "comment", ["# a) b", "% c :)", ";; d))", "/* e) */", "/*\nf)\n*/", "#2 g)\nA1", "<p a)>"]
)
@pytest.mark.parametrize("unclosed", ["(S (NP (NN a)) (VP (VB b))", "(UTT+n Title", "(S (NP (NN a)"])
def test_a_bracket_in_a_comment_closes_no_tree(comment, unclosed):
    assert found(f"{unclosed}\n{comment}\n{GOOD}\n{comment}\n{GOOD}") == [
        (unclosed, False),
        *[(GOOD, True)] * 2,
    ]
    assert found(f"{GOOD}\n{unclosed}\n{comment}\n") == [(GOOD, True), (unclosed, False)]


def test_a_word_that_starts_a_line_is_no_comment():
    tree = "(S (NP (CD 5) (NN\n%)))"
    assert found(f"{tree}\n{GOOD}") == [(tree, True), (GOOD, True)]


@pytest.mark.parametrize("short", ["(S (NP (NN hail) (VP (VBD fell)))", "(UTT+n Title"])
def test_trees_with_no_wrapper_stop_or_blank_line_are_not_swallowed_either(short):
    good, long = "(S (NP (NN rain)) (VP (VBD fell)))", "(S (NP (NN snow)) (VP (VBD fell))))"
    trees = [short, *[good] * 600, long, good]
    assert found("\n".join(trees)) == [(tree, tree == good) for tree in trees]


def conflict(ours, theirs, base=None):
    middle = "" if base is None else f"||||||| base\n{base}"
    return f"<<<<<<< HEAD\n{ours}{middle}=======\n{theirs}>>>>>>> bob\n"


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "parts",
    [
        ["( (S\n", ("  (NP (NN a))\n", "  (VP (VB a))\n"), "  (. .)))\n"],
        [
            "( (S\n",
            ("  (NP (NN a)\n", "  (NP (NP (NN a)\n", "  (X (NN a)\n"),
            "  (NN b)\n",
            ("  )))\n", "  ))))\n"),
        ],
        [(f"{GOOD}\n{GOOD}\n", "")],
        ["( (S (NN a)\n", ("  (NN b)\n", "))\n( (S (NN b)\n"), "  (NN c)))\n"],
    ],
)
def test_a_merge_conflict_and_the_trees_it_touches_are_one_damage_with_two_sides(parts, line_end):
    def joined(choose):
        return "".join(part if isinstance(part, str) else choose(part) for part in parts).replace(
            "\n", line_end
        )

    text = joined(lambda part: conflict(*part))
    assert found(GOOD + line_end + text + GOOD) == [(GOOD, True), (text.rstrip(), False), (GOOD, True)]
    damage = describe_damage(text.rstrip(), 2)
    assert "merge conflict between HEAD and bob" in damage.cause
    assert damage.conflict.ours.strip() == joined(lambda part: part[0]).strip()
    assert damage.conflict.theirs.strip() == joined(lambda part: part[1]).strip()


@pytest.mark.parametrize("marker", ["<<<<<<< HEAD", "=======", ">>>>>>> bob"])
def test_a_forgotten_marker_is_no_word(marker):
    tree = f"( (S\n{marker}\n  (NN a)))"
    assert found(f"{tree}\n{GOOD}") == [(tree, False), (GOOD, True)]
    assert "merge conflict" in describe_damage(tree, 1).cause
    with pytest.raises(ValueError, match="line 2: a marker"):
        parse_tree(tree)


FRAGMENTS = [
    "(",
    ")",
    "(NP ",
    "(NN a)",
    "(,)",
    "\n",
    "\n",
    " ",
    "\\",
    "w",
    "#",
    "/*",
    "*/",
    "(TOP ",
    "\t",
    "(X 0=a)",
    "(X 1)",
    "\n=======\n",
    "\n<<<<<<< a\n",
    "\n>>>>>>> b\n",
    "\nA1\n",
    "(META ",
    "(lemma a)",
    "(n a a)",
]
soups = st.lists(st.sampled_from([*FRAGMENTS, *[f"\n{GOOD}"] * 4, f"\n( {GOOD} )"]), max_size=40).map("".join)


@settings(max_examples=300)
@given(soups)
def test_any_text_is_cut_in_order_and_what_is_called_sound_parses(text):
    previous = 0
    for start, end, sound in scan(text.encode()):
        assert previous <= start < end
        previous = end
        if sound:
            parse_tree(text[start:end])


@settings(max_examples=150)
@given(soups)
def test_the_array_route_agrees_with_the_plain_one(text):
    text = (text + f"\n{GOOD}" * 4) * 4
    plain = found(text)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(balance, "_BULK_BYTES", 150)
        assert found(text) == plain
