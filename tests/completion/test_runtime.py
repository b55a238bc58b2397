import numpy as np
import pytest
import torch

from parser_core.completion import features, lessons
from parser_core.completion.network import CompletionNetwork
from parser_core.completion.reading import NetworkReading
from parser_core.completion.runtime import CompletionRuntime
from parser_core.completion.vocabulary import Annotated, Vocabulary, function_set
from tests.completion.grammar import complete_trees


def test_the_runtime_gives_the_likelihoods_that_training_computes(monkeypatch):
    for name, share in {"_ALL_LABELS": 1, "_SOME_GAPS": 0, "_HIDDEN_WORDS": 0}.items():
        monkeypatch.setattr(lessons, name, share)
    monkeypatch.setattr(lessons, "_padded_length", lambda lesson: len(lesson.tokens))
    torch.manual_seed(0)
    chance, trees = np.random.default_rng(0), list(map(Annotated, complete_trees(6)))
    vocabulary, tree = Vocabulary().extended(trees), trees[2]
    network = CompletionNetwork(vocabulary, {"width": 16, "buckets": 50, "vector_width": 5}).eval()
    vectors = chance.normal(size=(len(tree.words), 5)).astype(np.float16)
    lesson = lessons.make_lesson(tree, vectors, vocabulary, 50)
    losses = network.losses(lessons.make_batch([lesson, lesson], chance, torch.device("cpu"))) / 2

    runtime = CompletionRuntime({name: tensor.numpy() for name, tensor in network.state_dict().items()})
    words = {"vectors": vectors.astype(np.float32), "spellings": features.spellings(tree.words, 50)}
    row = tree.row
    reading = NetworkReading(runtime, vocabulary, row, words, 0, row.edges)
    reading.settle({})
    choices = [
        (reading.tags(), [vocabulary.tag_ids[word.label] for word in row.working.words]),
        (
            reading.function_sets(row.brackets),
            [vocabulary.function_ids[function_set(it)] for it in row.brackets],
        ),
        (reading.fillers(list(row.gaps)), lesson.fillers[lesson.gaps]),
    ]
    chances = [table[np.arange(len(table)), wanted] for table, wanted in choices]
    chances.append([dict(ranking)[tree.antecedents[it]] for it, ranking in reading.antecedents().items()])
    assert [-np.log(each).sum() for each in chances] == pytest.approx(losses.tolist(), rel=1e-4)
