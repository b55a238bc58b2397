"""Tiny model-labelled data and models that build in a moment, with no download."""

import json
import random
from pathlib import Path

import torch
from safetensors.torch import save_file

from parser_core.formats.brackets.reader import parse_tree
from parser_core.models.architectures import network_class, save_network
from parser_core.models.network import NetworkOptions
from parser_core.parsing.examples import Example

NOUNS = ["goat", "kettle", "heron", "ladder", "moth", "ferry"]
VERBS = ["saw", "nudged", "found"]
WORDS = [*NOUNS, *VERBS, "the", "a", "near", "kept", "falling", "slept", "."]


def tiny_trees(count=60, seed=0):
    """Sentences from a small grammar, with function tags, a unary chain and an empty element."""
    chance = random.Random(seed)

    def noun(label="NP"):
        return f"({label} (DT {chance.choice(['the', 'a'])}) (NN {chance.choice(NOUNS)}))"

    def sentence():
        place = f"(PP-LOC (IN near) {noun()})" if chance.random() < 0.5 else ""
        verb = chance.choice(
            [
                f"(VP (VBD {chance.choice(VERBS)}) {noun()} {place})",
                f"(VP (VBD slept) {place})",
                "(VP (VBD kept) (S (NP-SBJ (-NONE- *)) (VP (VBG falling))))",
            ]
        )
        return parse_tree(f"( (S {noun('NP-SBJ')} {verb} (. .)))")

    return [sentence() for _ in range(count)]


def write_trees(path, count=60, seed=0):
    Path(path).write_text("".join(f"{tree}\n" for tree in tiny_trees(count, seed)))
    return Path(path)


def write_encoder(folder, width=32, positions=128):
    """A one-layer BERT with random weights, as the hub would hold it."""
    folder = Path(folder)
    folder.mkdir(parents=True, exist_ok=True)
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *WORDS, "##s"]
    (folder / "vocab.txt").write_text("\n".join(pieces))
    config = {"model_type": "bert", "num_attention_heads": 2, "num_hidden_layers": 1}
    (folder / "config.json").write_text(json.dumps(config))
    generator = torch.Generator().manual_seed(0)
    weights = {
        "embeddings.word_embeddings.weight": torch.randn(len(pieces), width, generator=generator),
        "embeddings.position_embeddings.weight": 0.1 * torch.randn(positions, width, generator=generator),
    }
    layer = "encoder.layer.0."
    for name in ("embeddings.", layer + "attention.output.", layer + "output."):
        weights |= {f"{name}LayerNorm.weight": torch.ones(width), f"{name}LayerNorm.bias": torch.zeros(width)}
    shapes = {f"attention.self.{part}": (width, width) for part in ("query", "key", "value")}
    shapes |= {"attention.output.dense": (width, width)}
    shapes |= {"intermediate.dense": (4 * width, width), "output.dense": (width, 4 * width)}
    for name, shape in shapes.items():
        weights[f"{layer}{name}.weight"] = 0.05 * torch.randn(shape, generator=generator)
        weights[f"{layer}{name}.bias"] = 0.05 * torch.randn(shape[0], generator=generator)
    save_file(weights, folder / "model.safetensors")
    return folder


def tiny_network(folder, architecture="gtn", steps=25, width=32):
    """A network that has learnt the small grammar, or with `steps=0` an untrained one."""
    torch.manual_seed(0)
    examples = [Example.from_tree(tree) for tree in tiny_trees()]
    encoder = str(write_encoder(Path(folder) / "encoder", width)) if architecture == "gtn" else None
    network = network_class(architecture).create(architecture, examples, NetworkOptions(encoder, hidden=32))
    groups = [group | {"lr": max(group["lr"], 5e-3)} for group in network.parameter_groups()]
    optimizer, chance = torch.optim.AdamW(groups, fused=True), random.Random(0)
    for _ in range(steps):
        network.loss(chance.sample(examples, 6), chance).backward()
        optimizer.step()
        optimizer.zero_grad()
    return network.eval()


def write_model(folder, architecture="gtn", steps=25):
    folder = Path(folder)
    network = tiny_network(folder.with_name(folder.name + "-parts"), architecture, steps)
    save_network(network, folder, {"note": "A tiny model for tests."})
    return folder
