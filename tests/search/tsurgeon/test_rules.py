import json

import pytest

from parser_core.corpus.sentence import Sentence
from parser_core.search.errors import RuleError, ScriptError
from parser_core.search.rewriting import broken_fixes, changes_in, with_tree
from parser_core.search.tsurgeon.rules import read_tsurgeon
from parser_core.trees.fixes import Forbid, Require, RequireFunctionTags, RequireTag, empty_pins
from parser_core.trees.wordless import NodeName

TREE = "(R (S (NP-1 (D a) (N b)) (VP (V c) (PP (P d)))))"


def rewritten(script, text=TREE):
    """In these scripts, two semicolons are a blank line and one is a line's end."""
    return dict(read_tsurgeon(script.replace("; ", ";").replace(";", "\n")).rewrite([(0, text)])).get(0)


@pytest.mark.parametrize(
    ("script", "old", "new"),
    [
        ("D=d $ N=n;; delete d", "(D a) ", ""),
        ("V=v : P=p;; prune v p", " (VP (V c) (PP (P d)))", ""),
        ("VP=v < PP=p;; excise v p", "(VP (V c) (PP (P d)))", "(P d)"),
        ("R=r;; excise r r", TREE, TREE[3:-1]),
        ("N=n;; relabel n /''/", "(N b)", "('' b)"),
        ("N=n;; relabel n |a/b|", "(N b)", "(a/b b)"),
        ("N=n;; relabel n N-2", "(N b)", "(N-2 b)"),
        (r"VP=v;; relabel v /(.)/$1\/$10/", "VP", "V/V0P/P0"),
        ("N=n < __=w $- __=d;; relabel n /^.*$/={d}\\=={w}/", "(N b)", "(D=b b)"),
        (r"VP=v $- /-(\d)/#1\%i;; relabel v /$/=\%{i}/ % a comment", "VP", "VP=1"),
        (r"VP=v $- /-(\d)/#1%i;; relabel v /$/-%{i}/", "VP", "VP-1"),
        ("b=w;; relabel w /(/", "(N b)", "(N -LRB-)"),
        ("PP=p !< N : N=n;; insert n >-1 p", "(P d)", "(P d) (N b)"),
        ("@NP=n !< X;; insert (X (Y=y \\=\\@)) >-2 n; relabel y Z", "(N b)", "(X (Z =@)) (N b)"),
        ("D=d $+ N=n;; move d $- n", "(D a) (N b)", "(N b) (D a)"),
        ("P=p > (PP $- V=v);; moveprune p $+ v", "(V c) (PP (P d))", "(P d) (V c)"),
        ("D=d : V=v;; replace d v (X x)", "(D a)", "(V c) (X x)"),
        ("PP=p < P=q;; replace p q", "(PP (P d))", "(P d)"),
        ("N=n > @NP;; createSubtree X n", "(N b)", "(X (N b))"),
        ("D=d $ N=n > @NP;; createSubtree (X (Z z) Y@) n d", "(D a) (N b)", "(X (Z z) (Y (D a) (N b)))"),
        ("PP=p;; adjoin (X (Z z) Y=f@) p; relabel f W", "(PP (P d))", "(X (Z z) (W (P d)))"),
        ("PP=p < P;; adjoinH (X (Z z) Y@) p; relabel p Q", "(PP (P d))", "(Q (Z z) (Y (P d)))"),
        ("PP=p < P;; adjoinH ((X Y@)) p", "(PP (P d))", "(PP (X (Y (P d))))"),
        ("PP=p;; adjoinF (X Y@ (Z z)) p; relabel p Q", "(PP (P d))", "(X (Q (P d)) (Z z))"),
        ("R=r !> __;; adjoinF (T @) r", TREE, f"(T {TREE})"),
        ("PP=p;; insert (E *T*=t) >1 p; coindex p t", "(PP (P d))", "(PP-2 (E *T*-2) (P d))"),
        ("V=v ?$ X=x;; if exists x delete x; if not exists x relabel v W", "(V c)", "(W c)"),
        ("D=d $ N=n;; [relabel d X] [relabel n Y]", "(D a) (N b)", "(X a) (Y b)"),
        ("% one;; D=d; % two; $ N;; relabel d X;;; X=x;; relabel x Y", "(D a)", "(Y a)"),
        ("P=p;; delete p;; PP=p !< __;; insert (X x) >1 p", "(P d)", "(X x)"),
    ],
)
def test_an_operation_changes_the_tree(script, old, new):
    assert str(rewritten(script).after) == TREE.replace(old, new)


def test_scripts_give_stanfords_trees(shared):
    for case in json.loads((shared / "queries" / "tsurgeon.json").read_text()):
        [(_, outcome)] = read_tsurgeon(case["script"]).rewrite([(0, case["tree"])])
        assert str(outcome.after) == case["result"]


def test_only_changed_trees_come_back_and_unusual_leaves_stay_as_they_are():
    texts = ["(S (A (,) (NN ice cream)))", "(S (B b))", "(S (A (NP the gate) (PRT out)))", "(S (C c))"]
    script = read_tsurgeon("A=a\n\nrelabel a X\n\nB=b\n\nrelabel b D\n\nD=d\n\nrelabel d B")
    changed = {at: str(outcome.after) for at, outcome in script.rewrite(enumerate(texts))}
    assert changed == {at: texts[at].replace("A", "X") for at in (0, 2)}


def test_a_long_but_finite_rule_runs_to_its_end():
    text = f"(S {'(N w) ' * 150})"
    assert len(rewritten("S=s <3 __ <1 __=a <2 __=b;; createSubtree X a b", text).after.brackets()) == 149


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ("@NP=n;; relabel n NP", "for ever"),
        ("N=n;; insert (D x) $+ n", "for ever"),
        ("PP=p;; adjoin (PP PP@) p", "for ever"),
        ("D|N=a $+ D|N=b;; move a $- b", "for ever"),
        ("/^b/=w;; relabel w /^(.*)$/$1$1/", "for ever"),
        ("S=s;; excise s s;; R=r;; excise r r", "line 5 .* several roots"),
        ("D=d $ N=n;; excise d n", "nor dominates"),
        ("VP=v < PP=p;; move v >1 p", "into itself"),
        ("D=d : V=v;; createSubtree X d v", "not sisters"),
        ("D=d;; insert (X x) >5 d", "too few children"),
        ("D ?$ X=x;; delete x", "if exists x"),
        ("D=d;; relabel d /a b/", "cannot be a label"),
        ("a=w;; relabel w //", "empty word"),
    ],
)
def test_a_rule_that_cannot_be_carried_out_names_its_tree(script, cause):
    with pytest.raises(RuleError, match=cause) as caught:
        rewritten(script)
    assert caught.value.key == 0


@pytest.mark.parametrize(
    ("script", "place", "cause"),
    [
        ("% nothing", (1, 1), "no rule"),
        ("D=d", (1, 1), "operations must follow"),
        ("D=d; delete d", (2, 1), "blank line"),
        ("D=d; < (a;; delete d", (2, 3), "closing"),
        ("/\\%/=d < ;; delete d", (1, 8), "must follow"),
        ("D=d;; remove d", (3, 1), "not an operation"),
        ("D=d;; delete d; prune x", (4, 7), "no node named x"),
        ("D=d;; move d < d", (3, 8), "position"),
        ("D=d;; adjoin (X Y) d", (3, 8), "one foot"),
        ("D=d;; insert (X (Y y) $+ d", (3, 8), "closing"),
        ("D=d;; relabel d /D/$1/", (3, 14), "no group"),
        ("D=d;; relabel d ={d}", (3, 11), "replacement"),
        ("D=d;; relabel d /(D)/ #1", (3, 17), "own line"),
        ("D=d;; relabel d X Y", (3, 13), "own line"),
    ],
)
def test_a_mistake_in_a_script_is_pointed_at(script, place, cause):
    with pytest.raises(ScriptError, match=cause) as caught:
        rewritten(script)
    assert str(caught.value).startswith("line {}: bad script at column {}:".format(*place))


def test_an_emptied_bracket_goes_and_does_not_become_a_word():
    outcome = rewritten("P=p;; delete p")
    assert outcome.after.words == ["a", "b", "c"]
    assert outcome.notices == ["The bracket PP was left empty, and is removed.", "The words have changed."]


def test_broken_fixes_are_reported_and_the_others_follow_their_words():
    text = "( (S (NP-SBJ (D a) (N b)) (VP (V c) (PP (P d)))))"
    fixes = [
        Require(0, 2, "NP"),
        RequireFunctionTags(NodeName(0, 2, "NP", 0), ("SBJ",)),
        Require(2, 4, "VP"),
        Require(3, 4, "PP"),
        Forbid(2, 3),
        RequireTag(0, "D"),
    ]
    outcome = rewritten(
        "D=d > __=n : PP=p : V=v;; delete d; relabel n NP; relabel p X; createSubtree Y v", text
    )
    sentence = Sentence(tree=outcome.before, fixes=fixes)
    reported = " ".join(broken_fixes(sentence, outcome.after))
    assert (
        all(name in reported for name in ("function tags", "pin PP", "ban on", "pin D"))
        and "VP" not in reported
    )
    kept = {Require(0, 1, "NP"), Require(1, 3, "VP")}
    assert set(with_tree(sentence, outcome.after).fixes) >= kept | {Require(2, 3, "X"), Require(1, 2, "Y")}


def test_a_pin_on_an_empty_element_is_reported_only_if_the_rule_touches_it():
    text = "( (S (NP (-NONE- *)) (VP (V go) (NP (-NONE- *T*)))))"
    outcome = rewritten("/NONE/=e < *T*;; prune e", text)
    sentence = Sentence(tree=outcome.before, fixes=empty_pins(outcome.before, [0, 1]))
    assert broken_fixes(sentence, outcome.after) == ["The pin on the empty elements after word 1 was lifted."]
    assert changes_in(outcome.after, outcome.before) == ([(1, 1)], [])
    assert list(with_tree(sentence, outcome.after).fixes) == empty_pins(outcome.after, [0, 1])
