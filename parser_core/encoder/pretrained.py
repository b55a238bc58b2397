"""Reads a pretrained encoder from a folder or the Hugging Face hub."""

import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file
from torch import Tensor

from parser_core.basics.errors import InputError
from parser_core.encoder.hub import is_hub_name, switch_telemetry_off
from parser_core.encoder.pretrained_tokenizer import read_tokenizer
from parser_core.encoder.shape import EncoderShape
from parser_core.encoder.transformer import Transformer
from parser_core.parsing.word_forms import CAPITALS_CLASSES

_WEIGHTS, _SHARD_INDEX = "model.safetensors", "model.safetensors.index.json"
_FILES = ["config.json", "tokenizer.json", "tokenizer_config.json", "vocab.txt"]
_FILES += [_WEIGHTS, _SHARD_INDEX, "model*-of-*.safetensors"]
# These families keep their first positions for padding.
_SHIFTED_FAMILIES = ("roberta", "xlm-roberta", "camembert")
_FAMILIES = ("bert", "distilbert", "electra", *_SHIFTED_FAMILIES)
_USUAL_CONFIG = {"hidden_act": "gelu", "layer_norm_eps": 1e-12, "num_hidden_layers": 12}
# The transformers library has several names for each function.
_ACTIVATIONS = {"gelu": "gelu", "gelu_python": "gelu", "relu": "relu"} | dict.fromkeys(
    ("gelu_new", "gelu_fast", "gelu_accurate", "gelu_pytorch_tanh", "gelu_python_tanh"), "gelu_new"
)
# Our name for each part of a layer, with BERT's and DistilBERT's.
_LAYER_PARTS = {
    "query": ("attention.self.query", "attention.q_lin"),
    "key": ("attention.self.key", "attention.k_lin"),
    "value": ("attention.self.value", "attention.v_lin"),
    "mix": ("attention.output.dense", "attention.out_lin"),
    "mix_norm": ("attention.output.LayerNorm", "sa_layer_norm"),
    "expand": ("intermediate.dense", "ffn.lin1"),
    "reduce": ("output.dense", "ffn.lin2"),
    "reduce_norm": ("output.LayerNorm", "output_layer_norm"),
}


@dataclass(frozen=True)
class Pretrained:
    shape: EncoderShape
    weights: dict[str, Tensor]  # named as in `Transformer`
    tokenizer_json: str


def read_pretrained(name: str, most_layers: int | None = None) -> Pretrained:
    folder = Path(name) if Path(name).is_dir() else _download(name)
    try:
        config = _read_config(folder)
        if most_layers:
            config["num_hidden_layers"] = min(config["num_hidden_layers"], most_layers)
        weights = _rename(_read_weights(folder), config)
        shape = _shape(weights, config)
        return Pretrained(shape, weights, read_tokenizer(folder, config, shape.pieces))
    except InputError as error:
        raise InputError(error.cause, name) from error
    except (LookupError, ValueError, TypeError, AttributeError, RuntimeError, SafetensorError) as error:
        raise InputError(f"the encoder's files are damaged or incomplete ({error})", name) from error


def _download(name: str) -> Path:
    from huggingface_hub import snapshot_download
    from huggingface_hub.errors import GatedRepoError, HFValidationError, RepositoryNotFoundError

    if not is_hub_name(name):
        raise InputError("there is no such folder; an encoder at the hub is named as OWNER/NAME", name)
    switch_telemetry_off()
    try:
        return Path(snapshot_download(name, allow_patterns=_FILES))
    except GatedRepoError as error:
        cause = (
            "this encoder is gated: accept its terms on its page at the hub, and set HF_TOKEN to your token"
        )
        raise InputError(cause, name) from error
    except (HFValidationError, RepositoryNotFoundError) as error:
        raise InputError("there is no such folder, and no public encoder of that name", name) from error
    except Exception as error:  # The hub's client raises its HTTP library's errors as well as its own.
        if isinstance(error, OSError) and error.errno:
            raise
        cause = "the encoder could not be downloaded; check its name and the network, or give a folder"
        raise InputError(cause, name) from error


def _present(path: Path) -> Path:
    if not path.is_file():
        raise InputError(f"this encoder has no {path.name}")
    return path


def _read_config(folder: Path) -> dict[str, Any]:
    """The settings under BERT's names. Any that would change the vectors in a way that we lack is refused."""
    config: dict[str, Any] = json.loads(_present(folder / "config.json").read_bytes())
    kind = config.get("model_type")
    if kind not in _FAMILIES:
        raise InputError(f"encoders of the type {kind} are not supported; these are: {', '.join(_FAMILIES)}")
    if kind == "distilbert":
        config |= {"hidden_act": config.get("activation", "gelu"), "layer_norm_eps": 1e-12}
        config["num_attention_heads"] = config.get("n_heads", 12)
        config["num_hidden_layers"] = config.get("n_layers", 6)
    config = _USUAL_CONFIG | {"num_attention_heads": 4 if kind == "electra" else 12} | config
    if config["hidden_act"] not in _ACTIVATIONS:
        raise InputError(f"the activation {config['hidden_act']} is not supported; GELU and ReLU are")
    if (positions := config.get("position_embedding_type") or "absolute") != "absolute":
        raise InputError(f"{positions} positions are not supported; absolute ones are")
    for setting in ("is_decoder", "pruned_heads", "quantization_config", "auto_map"):
        if config.get(setting):
            raise InputError(f"encoders with {setting} in their config.json are not supported")
    return config


def _read_weights(folder: Path) -> dict[str, Tensor]:
    names = {_WEIGHTS}
    if not (folder / _WEIGHTS).is_file() and (folder / _SHARD_INDEX).is_file():
        names = set(json.loads((folder / _SHARD_INDEX).read_bytes())["weight_map"].values())
    shards = [load_file(_present(folder / Path(name).name)) for name in sorted(names)]
    return {key: tensor for shard in shards for key, tensor in shard.items()}


def _shape(weights: dict[str, Tensor], config: dict[str, Any]) -> EncoderShape:
    pieces, piece_width = weights["pieces.weight"].shape
    inner_width, width = weights["layers.0.expand.weight"].shape
    shape = EncoderShape(
        pieces=pieces,
        positions=len(weights["positions.weight"]),
        width=width,
        inner_width=inner_width,
        heads=config["num_attention_heads"],
        layers=config["num_hidden_layers"],
        epsilon=float(config["layer_norm_eps"]),
        activation=_ACTIVATIONS[config["hidden_act"]],
        piece_width=piece_width if "widen.weight" in weights else None,
    )
    with torch.device("meta"):
        wanted = Transformer(shape).state_dict()
    splits_evenly = shape.heads > 0 and width % shape.heads == 0
    if not splits_evenly or any(weights[key].shape != wanted[key].shape for key in wanted):
        raise InputError("the sizes of this encoder's weights do not fit each other or its config.json")
    return shape


def _rename(stored: dict[str, Tensor], config: dict[str, Any]) -> dict[str, Tensor]:
    found = {}
    for key, tensor in stored.items():
        key = re.sub(r"^(bert|roberta|distilbert|electra)\.", "", key)
        found[key.replace(".gamma", ".weight").replace(".beta", ".bias")] = tensor.float()
    positions = found["embeddings.position_embeddings.weight"]
    if config["model_type"] in _SHIFTED_FAMILIES:
        positions = positions[config.get("pad_token_id", 1) + 1 :]
    if "embeddings.token_type_embeddings.weight" in found:
        positions = positions + found["embeddings.token_type_embeddings.weight"][0]
    weights = {
        "pieces.weight": found["embeddings.word_embeddings.weight"],
        "positions.weight": positions,
        "capitals.weight": torch.zeros(CAPITALS_CLASSES, positions.shape[1]),
    }
    distilled = config["model_type"] == "distilbert"
    for kind in ("weight", "bias"):
        weights[f"norm.{kind}"] = found[f"embeddings.LayerNorm.{kind}"]
        if f"embeddings_project.{kind}" in found:
            weights[f"widen.{kind}"] = found[f"embeddings_project.{kind}"]
        for number in range(config["num_hidden_layers"]):
            prefix = f"{'transformer' if distilled else 'encoder'}.layer.{number}"
            parts = {
                ours: found[f"{prefix}.{names[distilled]}.{kind}"] for ours, names in _LAYER_PARTS.items()
            }
            parts["attend"] = torch.cat([parts.pop(part) for part in ("query", "key", "value")])
            weights |= {f"layers.{number}.{part}.{kind}": tensor for part, tensor in parts.items()}
    return weights
