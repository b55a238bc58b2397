"""The simulated annotator at the window, with its commands and the real worker, beside the simulator's counts.

python -m tests.benchmarks.window_annotator [--set masc-wide/test] [--sentences N] [--gestures]

A loaded tree here is the parser's own, saved to a bracket file and opened as somebody's work.
"""

import random
from functools import partial

from app.commands import attaching, brackets, labels, opening, saving
from app.session.selection import Selection
from parser_core import Forbid, load_parser
from parser_core.training.gesturing import Gesture
from parser_core.training.simulation import ORDERS, SimulatedEffort, correct, simulate_sentence
from parser_core.trees.scheme import PENN
from parser_core.trees.scoring import percent
from tests.benchmarks.corpora import CRAFT_LABELS, benchmark_options, sentences
from tests.benchmarks.windows import ready_window, run_until, scratch_home


def make_gesture(editor, gesture):
    selection = editor.session.selected()
    if gesture.kind == "attach":
        attaching.move(editor, selection, attaching.hosts_in(selection)[gesture.host])
    elif gesture.kind == "coordinate":
        attaching.coordinate(editor)
    else:
        brackets.move_edge(editor, gesture.span, gesture.new_span)


def make_fix(editor, tree, fix):
    """As a person would: on a lone bracket, remove or relabel it; else select the words and remove or pin."""
    session, steps = editor.session, editor.session.history.position
    outline, chain = session.outline, tree.chains().get(fix.span, ())
    if len(chain) == 1:
        session.select(outline.select_span(fix.span))
    else:
        session.select(
            Selection(outline, outline.words[fix.span[0]].address, outline.words[fix.span[1] - 1].address)
        )
    if isinstance(fix, Gesture):
        make_gesture(editor, fix)
    elif isinstance(fix, Forbid):
        brackets.remove(editor)
    else:
        labels.set_label(editor, " ".join(fix.labels))
    assert session.history.position == steps + 1
    run_until(lambda: not editor.assistant.redecoder.is_busy)
    return session.tree


def window_effort(editor, path, golds, order, gestures):
    """The work of correcting a file, which is then saved beside itself."""
    session, effort = editor.session, SimulatedEffort()
    opening.open_paths(editor, [path], tokenized=True)
    assert len(session.document) == len(golds)
    for index, gold in enumerate(golds):
        session.go_to(index)
        run_until(lambda: session.sentence.tree)
        effort += correct(session.tree, gold, order, partial(make_fix, editor), CRAFT_LABELS, gestures)
    saving.save_to(editor, path.with_name(f"corrected-{path.stem}.mrg"))
    return effort


def compare(editor, parser, golds, folder, gestures=None):
    """For each kind of tree and order: the effort without re-decoding, in the simulator and at the window."""
    keys = [(mode, order) for mode in ("off", "decode", "repair") for order in ORDERS]
    simulated, starts = dict.fromkeys(keys, SimulatedEffort()), []
    for gold in golds:
        analysis = parser.analyze(gold.words)
        starts.append(analysis.decode())
        for mode, order in keys:
            simulated[mode, order] += simulate_sentence(
                analysis, gold, order, mode, starts[-1], CRAFT_LABELS, gestures
            )
    for kind, mode, suffix, lines in (
        ("predicted", "decode", "txt", [" ".join(gold.words) for gold in golds]),
        ("loaded", "repair", "mrg", list(map(str, starts))),
    ):
        for order in ORDERS:
            path = folder / f"{kind}-{order}.{suffix}"
            path.write_text("\n".join(lines) + "\n", encoding="utf-8")
            at_window = window_effort(editor, path, golds, order, gestures)
            yield kind, order, simulated["off", order], simulated[mode, order], at_window


def main():
    arguments = benchmark_options(__doc__)
    arguments.add_argument("--set", default="masc-wide/test")
    arguments.add_argument("--sentences", type=int, help="a seeded sample; default: all")
    arguments.add_argument("--gestures", action="store_true")
    options = arguments.parse_args()
    golds = sentences(options, options.set)
    if options.sentences:
        golds = random.Random(0).sample(golds, options.sentences)
    agree = True
    with scratch_home() as folder, ready_window(options.model) as window:
        print(f"{options.set}: {len(golds):,} sentences, {sum(len(gold.words) for gold in golds):,} words")
        print(
            "| tree | order | no re-decoding | simulator | window | per 100 words | saved | broke a bracket |"
        )
        for kind, order, alone, simulated, made in compare(
            window.editor, load_parser(options.model), golds, folder, PENN if options.gestures else None
        ):
            agree &= made == simulated
            print(
                f"| {kind} | {order} | {alone.fixes} | {simulated.fixes} | {made.fixes} "
                f"| {made.per_100_words:.2f} | {percent(alone.fixes - made.fixes, alone.fixes):.1f}% "
                f"| {percent(made.breaking, made.redecodes):.1f}% |",
                flush=True,
            )
    if not agree:
        raise SystemExit("The window's counts differ from the simulator's.")


if __name__ == "__main__":
    main()
