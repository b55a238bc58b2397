"""Heads as a model's folder, and as bytes that one process hands to another or keeps in a cache."""

from __future__ import annotations

import json
import zlib
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
from safetensors.numpy import load, save

from parser_core.basics.errors import InputError
from parser_core.completion.vocabulary import Vocabulary
from parser_core.encoder.fetching import cached_encoder, fetch_encoder
from parser_core.encoder.onnx_layers import Stored
from parser_core.encoder.shape import EncoderShape
from parser_core.gtn.shortlist import Scores
from parser_core.learning.cache import checked, with_checksum
from parser_core.learning.heads import new_weights, shapes
from parser_core.learning.lessons import Names
from parser_core.learning.scorer import HeadsScorer
from parser_core.learning.vectors import FrozenEncoder
from parser_core.models.architectures import save_model
from parser_core.models.blueprint import Blueprint
from parser_core.models.format import HEADS, holds_weights, read_files, read_manifest
from parser_core.models.weights import expand, quantize
from parser_core.parsing.examples import Inventory
from parser_core.upgrades.versions import LEARNT_CACHE

_ENCODER, _TOKENIZER, _VOCABULARY = "encoder.", "tokenizer.json", "vocabulary.json"
_FACTS = "facts"


def _own_encoder(settings: Mapping[str, Any], files: Mapping[str, str], stored: Stored) -> FrozenEncoder:
    """The encoder that a model holds."""
    weights = {name.removeprefix(_ENCODER): it for name, it in stored.items() if name.startswith(_ENCODER)}
    shape = EncoderShape(**settings["encoder_shape"])
    return FrozenEncoder(settings["encoder"], shape, weights, files[_TOKENIZER])


def encoder_of(folder: Path) -> FrozenEncoder:
    """That of an ordinary GTN."""
    files = read_files(folder)
    stored = {name: it for file in filter(holds_weights, files) for name, it in load(files[file]).items()}
    return _own_encoder(read_manifest(folder)["settings"], {_TOKENIZER: files[_TOKENIZER].decode()}, stored)


def multilingual_encoder() -> FrozenEncoder:
    if (encoder := cached_encoder()) is None:
        fetch_encoder()
        return multilingual_encoder()
    return FrozenEncoder(*encoder)


def read_model(blueprint: Blueprint, stored: Stored) -> HeadsScorer:
    """A model holds its encoder. Only the embedded start leaves it to the cache, which may hold another."""
    _, inventory, settings, files = blueprint
    if "encoder_shape" in settings:
        encoder: FrozenEncoder | None = _own_encoder(settings, files, stored)
    else:
        encoder = multilingual_encoder() if settings.get("encoder") else None
    width = encoder.width if encoder else 1
    if stored and settings["fingerprint"] == (encoder and encoder.fingerprint):
        weights = {name: expand(stored, name) for name in shapes(width)}
        if any(weights[name].shape != shape for name, shape in shapes(width).items()):
            raise ValueError("the heads have the wrong sizes")
    else:
        weights = new_weights(width)
    vocabulary = (
        Vocabulary.from_json(json.loads(files[_VOCABULARY])) if _VOCABULARY in files else Vocabulary()
    )
    return HeadsScorer(encoder, weights, Names(inventory, vocabulary), settings)


def write_model(
    scorer: HeadsScorer, folder: Path, card: Mapping[str, Any], with_encoder: bool = True
) -> None:
    encoder, stored = scorer.encoder, quantize(scorer.heads.weights)
    settings = {key: value for key, value in scorer.settings.items() if key != "encoder_shape"}
    settings |= {"encoder": encoder and encoder.name, "fingerprint": encoder and encoder.fingerprint}
    files = {_VOCABULARY: json.dumps(scorer.names.vocabulary.to_json())}
    if encoder and with_encoder:
        settings["encoder_shape"], files[_TOKENIZER] = asdict(encoder.shape), encoder.tokenizer_json
        stored |= {_ENCODER + name: array for name, array in encoder.weights.items()}
    save_model(folder, Blueprint(HEADS, scorer.inventory, settings, files), stored, card, keep=True)


def _origin(start: HeadsScorer) -> list[int]:
    """What tells one start from another."""
    weights = zlib.crc32(np.ascontiguousarray(start.heads.weights["vectors.weight"]).data)
    return [LEARNT_CACHE.number, weights, start.encoder.fingerprint if start.encoder else 0]


def packed(weights: Mapping[str, Scores], facts: Mapping[str, Any], start: HeadsScorer) -> bytes:
    text = json.dumps({**facts, "origin": _origin(start)}).encode()
    arrays = {name: array.astype(np.float16) for name, array in weights.items()}
    return with_checksum(save({**arrays, _FACTS: np.frombuffer(text, np.uint8)}))


def unpacked(data: bytes, start: HeadsScorer) -> tuple[dict[str, Scores], dict[str, Any]]:
    arrays = load(checked(data, "the copy of what was learnt is damaged"))
    facts = json.loads(arrays.pop(_FACTS).tobytes())
    if facts["origin"] != _origin(start):
        raise InputError("the copy of what was learnt belongs to another start or encoder")
    return {name: array.astype(np.float32) for name, array in arrays.items()}, facts


def heads_bytes(scorer: HeadsScorer, start: HeadsScorer) -> bytes:
    names = {"inventory": scorer.inventory.to_json(), "vocabulary": scorer.names.vocabulary.to_json()}
    return packed(scorer.heads.weights, names, start)


def read_heads(data: bytes, start: HeadsScorer) -> HeadsScorer:
    weights, facts = unpacked(data, start)
    names = Names(Inventory.from_json(facts["inventory"]), Vocabulary.from_json(facts["vocabulary"]))
    return start.having(weights, names)
