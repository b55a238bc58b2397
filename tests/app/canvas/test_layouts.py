import random
from itertools import combinations, pairwise

import pytest

from app.canvas.layout import Room, clashes
from app.canvas.look import Mark
from app.canvas.scene import Kind, Options, Rect, around
from app.canvas.views import VIEWS, lay_out
from parser_core.formats.brackets.reader import parse_tree
from parser_core.trees.levels import span_levels

TREE = parse_tree(
    "( (S (NP-SBJ-1 (NNS Cups)) (VP (VBD tried) (S (NP-SBJ (-NONE- *-1)) (VP (TO to) (VP (VB dry)))))) (ID x))"
)


def measure(text, role):
    return 8 * len(text)


def random_tree(seed, length=60):
    """With three indices, whose traces may lie anywhere."""
    chance = random.Random(seed)
    nodes = [f"(NN {'w' * chance.randint(1, 12)})" for _ in range(length)]
    for index in "123":
        nodes.insert(
            chance.randrange(len(nodes)), chance.choice(["(NP (-NONE- *-{}))", "(NP *T*-{})"]).format(index)
        )
    labels = ["NP-1", "WHNP-2", "S-TPC-3"]
    while len(nodes) > 1:
        start = chance.randrange(len(nodes))
        end = start + chance.randint(1, 3)
        label = labels.pop() if labels and chance.random() < 0.2 else chance.choice(["S", "VP", "ADVP-TMP"])
        nodes[start:end] = [f"({label} {' '.join(nodes[start:end])})"]
    return parse_tree(nodes[0])


def random_layouts(view, marks=()):
    for seed in range(12):
        tree = random_tree(seed)
        folded = random.Random(seed).sample(sorted(tree.chains()), seed % 3)
        yield lay_out(tree, Options(view, folded, iobes=seed % 2 == 1), measure, Room(700), marks=marks)


def test_each_bracket_lies_in_the_band_of_its_level_over_its_children():
    layout, levels = lay_out(TREE, Options(), measure), span_levels(TREE.chains())
    bands = {band.level: band for band in layout.bands}
    for box in layout.brackets:
        band = bands[levels.get(box.span, 1)]
        assert band.top < box.top < box.bottom < band.bottom
    for box in layout.boxes.values():
        if box.parent:
            assert box.parent.bottom < box.top and box.parent.left <= box.left < box.right <= box.parent.right


@pytest.mark.parametrize("view", VIEWS)
def test_no_two_boxes_overlap_and_each_is_found_by_its_middle(view):
    for layout in random_layouts(view):
        rects = [piece for box in layout.in_order for piece in box.pieces]
        assert all(clashes(rect, rects) == 1 for rect in rects)
        assert all(layout.box_at(box.middle, box.top + 5) is box for box in layout.in_order[::5])
        left, top, right, bottom = around(rects)
        assert left > -0.01 and top >= layout.top and right <= layout.width and bottom <= layout.bottom


@pytest.mark.parametrize("view", VIEWS)
def test_arcs_cross_no_label_and_no_mark(view):
    for layout in random_layouts(view, [Mark(3, 9, "NP?"), Mark(20, 41, "VP?")]):
        marks = [placed.rect for placed in layout.marks]
        boxes = [piece for box in layout.in_order for piece in box.pieces]
        assert layout.arcs and not any(clashes(mark, boxes) for mark in marks)
        for arc in layout.arcs:
            for ends in pairwise(arc.points):
                assert not clashes(around([Rect(*point, *point) for point in ends]), boxes + marks)
        assert all(one.badge != other.badge for one, other in combinations(layout.arcs, 2))


def test_an_outline_keeps_within_its_room_however_deep_or_flat_the_tree():
    flat, deep = "(NP " + "(NN word) " * 80 + ")", "(S (NN a) " * 70 + ")" * 70
    layouts = [lay_out(parse_tree(text), Options("outline"), measure, Room(700)) for text in (flat, deep)]
    for layout in (*layouts, *random_layouts("outline")):
        assert layout.width <= 700
        places = [(column.top, column.left) for column in layout.columns]
        assert places == sorted(places)
        assert all(box.left > box.parent.left for box in layout.in_order if box.parent)


def test_a_diagram_keeps_the_words_in_order_and_is_narrower_than_their_row():
    for diagram in random_layouts("diagram"):
        assert all(one.middle < other.middle for one, other in pairwise(diagram.columns))
        assert all(
            box.children[0].middle - 0.01 <= box.middle <= box.children[-1].middle + 0.01
            for box in diagram.brackets
        )
    diagram, levels = (lay_out(TREE, Options(view), measure) for view in ("diagram", "levels"))
    assert diagram.width < levels.width


def test_empty_elements_and_notes_have_columns_but_are_not_words():
    layout = lay_out(TREE, Options(), measure)
    assert [box.kind for box in layout.columns if box not in layout.word_columns] == [Kind.EMPTY, Kind.NOTE]


@pytest.mark.parametrize("view", VIEWS)
def test_an_arc_into_a_folded_bracket_ends_at_that_bracket(view):
    [arc] = lay_out(TREE, Options(view, folded={(1, 4)}), measure).arcs
    assert (arc.source.label, arc.target.label) == ("VP", "NP-SBJ-1")


def test_a_far_full_stop_does_not_draw_the_root_of_a_diagram_out_of_sight():
    tree = parse_tree("(S (NP (N I)) " + "(VP (V keep) " * 40 + ")" * 40 + " (. .))")
    layout = lay_out(tree, Options("diagram"), lambda text, role: 8 * len(text))
    assert layout.width > 900 and layout.roots[0].middle < 300


def test_in_levels_an_arrow_ends_at_the_bar_of_its_antecedent_even_from_another_line():
    layouts = list(random_layouts("levels"))
    heads = [arc for layout in layouts for arc in layout.arcs if arc.has_head]
    assert any(arc.source is arc.target for arc in heads) and any(
        arc.source is not arc.target for arc in heads
    )
    assert all(arc.target.rect.distance(*arc.points[-1]) == 0 for arc in heads)


def test_levels_wrap_within_their_room_in_reading_order_and_every_label_fits():
    for layout in random_layouts("levels"):
        places = [(column.top, column.left) for column in layout.columns]
        assert layout.width <= 700 and places == sorted(places) and places[0][0] < places[-1][0]
        for box in layout.brackets:
            assert box.right - box.left > measure(box.label, "label")
            lines = {
                column.top for column in layout.columns if column.address[: len(box.address)] == box.address
            }
            assert len(box.pieces) == len(lines)


def test_rows_come_closer_until_a_wrapped_sentence_fits():
    roomy = lay_out(random_tree(0), Options(), measure, Room(1000))
    height = 0.75 * roomy.bottom
    assert lay_out(random_tree(0), Options(), measure, Room(1000, height)).bottom <= height


def test_a_new_level_and_a_ban_move_no_word_of_a_wrapped_sentence():
    phrases, room = "(NP (DT the) (NN word)) " * 12, Room(700, 540)
    before = lay_out(parse_tree(f"(S {phrases}{phrases})"), Options(), measure, room)
    after = lay_out(
        parse_tree(f"(S {phrases}(VP {phrases}))"), Options(), measure, room, before, [Mark(0, 2, "No")]
    )
    assert len(before.text_lines) > 1
    assert [box.rect for box in after.columns] == [box.rect for box in before.columns]
