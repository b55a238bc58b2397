"""Networks and parsers to and from model folders."""

from __future__ import annotations

import gc
import importlib
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from threadpoolctl import threadpool_limits

from parser_core.basics import torch_setup
from parser_core.basics.batching import without_collection
from parser_core.basics.errors import InputError
from parser_core.models import format as model_format
from parser_core.models.blueprint import Blueprint
from parser_core.models.format import ARCHITECTURES
from parser_core.parsing.examples import Inventory
from parser_core.upgrades.models import READS_FORMS, reads_forms

if TYPE_CHECKING:
    from parser_core.models.network import Network
    from parser_core.parsing.parser import Parser

_COMPLETER = "parser_core.completion.completer"  # named, as the architectures are


def network_class(name: str) -> type[Network]:
    if torch_setup.is_missing():
        raise torch_setup.refusal(f"a model of the kind {name}")
    architecture = ARCHITECTURES[name]
    found: type[Network] = getattr(importlib.import_module(architecture.module), architecture.class_name)
    return found


def save_network(network: Network, folder: Path, card: Mapping[str, Any]) -> None:
    from parser_core.models.weights import quantize

    stored = quantize({name: tensor.cpu().numpy() for name, tensor in network.state_dict().items()})
    save_model(folder, network.blueprint, stored, card)


def save_model(
    folder: Path, blueprint: Blueprint, stored: Mapping[str, Any], card: Mapping[str, Any], keep: bool = False
) -> None:
    """With `keep`, a model that this one replaces is kept beside it."""
    from safetensors.numpy import save

    from parser_core.models.weights import in_parts

    architecture, inventory, settings, texts = blueprint
    files = {model_format.weights_file(number): save(part) for number, part in enumerate(in_parts(stored), 1)}
    files |= {name: text.encode() for name, text in texts.items()}
    settings = {**settings, READS_FORMS: True}
    manifest = {"architecture": architecture, "inventory": inventory.to_json(), "settings": settings}
    files = model_format.with_manifest(files, manifest) | {model_format.CARD: model_format.json_bytes(card)}
    model_format.write_folder(folder, files, keep=keep)


def _load(folder: Path, for_training: bool) -> Any:
    from safetensors import SafetensorError
    from safetensors.numpy import load

    manifest = model_format.read_manifest(folder)
    name = manifest["architecture"]
    files = model_format.read_files(folder)
    runtime = None if for_training else ARCHITECTURES[name].runtime
    build: Any = importlib.import_module(runtime).load_parser if runtime else network_class(name)
    completion = {name: files.pop(name) for name in model_format.COMPLETION_FILES if name in files}
    try:
        stored: dict[str, Any] = {}
        for file in list(filter(model_format.holds_weights, files)):
            stored |= load(files.pop(file))
        texts = {file: data.decode() for file, data in files.items()}
        blueprint = Blueprint(name, Inventory.from_json(manifest["inventory"]), manifest["settings"], texts)
        if runtime:
            parser = build(blueprint, stored)
        else:
            network = build(blueprint)
            network.load_stored(stored)
            if for_training:
                return network
            parser = network.eval().parser()
        parser.reads_forms = reads_forms(manifest, is_embedded=folder.parent == model_format.EMBEDDED)
        if completion:
            parser.completer = importlib.import_module(_COMPLETER).Completer.from_files(completion)
        return parser
    except InputError:
        raise
    except (KeyError, TypeError, ValueError, AttributeError, RuntimeError, SafetensorError) as error:
        detail = f"{model_format.MANIFEST} does not describe its weights"
        raise model_format.damaged(folder, detail) from error


def load_network(folder: Path) -> Network:
    network: Network = _load(folder, for_training=True)
    return network


def load_parser(model: model_format.ModelName = None) -> Parser:
    """The parser in a model's folder, or the embedded one of that name. The default is the embedded `gtn`."""
    parser: Parser = _load(model_format.find_model(model), for_training=False)
    # Decoding multiplies only small matrices, after each of which NumPy's other threads would spin.
    threadpool_limits({"libscipy_openblas": 1, "libopenblas": 1})
    return parser


def load_parser_alone(model: model_format.ModelName = None) -> Parser:
    """As `load_parser`, for a process that only parses and may therefore choose torch's threads.

    The taggers' matrices are too small to share out, and torch's idle threads would spin on the cores that
    the encoder and other batches need.
    """
    # Loading makes a great many lasting objects. Collecting among them slows the start, and later
    # shows as a pause after a key press.
    gc.unfreeze()
    gc.collect()
    with without_collection():
        parser = load_parser(model)
        gc.freeze()
    if torch := sys.modules.get("torch"):
        torch.set_num_threads(1)
    return parser
