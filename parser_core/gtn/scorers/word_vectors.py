"""Word vectors to start from, standing in for the paper's language model."""

from collections.abc import Collection
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from parser_core.basics.errors import InputError
from parser_core.encoder.hub import is_hub_name

Vectors = dict[str, NDArray[np.float32]]

_MOST_UNSEEN = 30_000  # words that the treebank lacks, from the front of the source, where the common are


def read_vectors(source: str, wanted: Collection[str], width: int) -> Vectors:
    """Lower-case words' vectors from a GloVe or word2vec text file or an encoder, at most `width` wide."""
    if Path(source).is_file():
        vectors = _from_text(Path(source), wanted)
    elif not (Path(source).is_dir() or is_hub_name(source)):
        raise InputError("there is no such file or folder", source)
    else:
        vectors = _from_encoder(source, wanted)
    if not any(word in wanted for word in vectors):
        raise InputError("no word of the training data has a vector here", source)
    table = np.stack(list(vectors.values()))
    table -= table.mean(0)
    if table.shape[1] > width:  # Keep the principal components.
        table = table @ np.linalg.eigh(table.T @ table)[1][:, -width:]
    return dict(zip(vectors, (table / max(table.std(), 1e-9)).astype(np.float32), strict=True))


def _from_text(path: Path, wanted: Collection[str]) -> Vectors:
    vectors: Vectors = {}
    width = unseen = 0
    with open(path, encoding="utf-8-sig", errors="replace") as file:
        for number, line in enumerate(file, 1):
            fields = line.rstrip().replace("\t", " ").split(" ")
            if fields == [""] or (number == 1 and len(fields) == 2 and "".join(fields).isdecimal()):
                continue  # word2vec starts with the size of its table
            width = width or len(fields) - 1
            word = " ".join(fields[:-width]).lower()
            if word and (word in vectors or (word not in wanted and unseen >= _MOST_UNSEEN)):
                continue
            try:
                vector = np.array(fields[-width:], np.float32)
            except ValueError:
                vector = np.array([np.nan], np.float32)
            if not word or not np.isfinite(vector).all():
                cause = f"expected a word and {width or 'its'} numbers, as in a GloVe or word2vec text file"
                raise InputError(cause, path, number)
            vectors[word] = vector
            unseen += word not in wanted
    return vectors


def _from_encoder(name: str, wanted: Collection[str]) -> Vectors:
    """A word's vector is the mean of its subwords' embeddings."""
    from tokenizers import Tokenizer

    from parser_core.encoder.pretrained import read_pretrained
    from parser_core.encoder.subwords import Subwords

    pretrained = read_pretrained(name)
    subwords = Subwords(pretrained.tokenizer_json, pretrained.shape.positions)
    table = pretrained.weights["pieces.weight"].numpy()
    known = Tokenizer.from_str(pretrained.tokenizer_json).get_vocab()
    whole = [piece.lstrip("Ġ▁") for piece in sorted(known, key=known.__getitem__)]
    unseen = [word for word in dict.fromkeys(whole) if word.isascii() and word.isalpha() and word.islower()]
    words = dict.fromkeys([*wanted, *unseen[:_MOST_UNSEEN]])
    return {word: table[subwords.windows([word])[0].pieces[1:-1]].mean(0) for word in words}
