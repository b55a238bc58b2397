from app.canvas.sketch import Sketch
from parser_core.formats.brackets.reader import parse_tree

HIGH = parse_tree("(S (NP (N I)) (VP (V saw) (NP (D the) (N man)) (PP (P with) (NP (N it)))))")
LOW = parse_tree("(S (NP (N I)) (VP (V saw) (NP (NP (D the) (N man)) (PP (P with) (NP (N it))))))")


def drawn(before, after):
    return [
        (twig.label, twig.span, twig.state)
        for twig in Sketch(before, after, before.words).root.walk()
        if twig.label
    ]


def test_a_sketch_opens_only_the_brackets_around_the_difference_and_marks_it():
    sisters = [("NP", (2, 4), "kept"), ("PP", (4, 6), "kept")]
    assert drawn(HIGH, LOW) == [("VP", (1, 6), "kept"), ("NP", (2, 6), "new"), *sisters]
    assert drawn(LOW, HIGH) == [("VP", (1, 6), "kept"), ("NP", (2, 6), "gone"), *sisters]
