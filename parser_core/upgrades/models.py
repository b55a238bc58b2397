"""A model's manifest and card. Until version 3 they could name the user's folders."""

import contextlib
import re
from typing import Any

from parser_core.basics.files import shared_name

READS_FORMS = "reads_forms"
_HUB_NAME = re.compile(r"\w[\w.-]*/[\w.-]+")


def upgraded_manifest(manifest: dict[str, Any]) -> dict[str, Any]:
    encoder = manifest["settings"].get("encoder")
    if isinstance(encoder, str) and not _HUB_NAME.fullmatch(encoder):
        manifest["settings"]["encoder"] = shared_name(encoder)
    return manifest


def reads_forms(manifest: dict[str, Any], is_embedded: bool) -> bool:
    """Users' earlier models may have learnt word-lemma whole. No embedded one has."""
    return is_embedded or READS_FORMS in manifest["settings"]


def upgraded_card(card: dict[str, Any], version: int) -> dict[str, Any]:
    if version >= 3:
        return card
    with contextlib.suppress(KeyError, TypeError, AttributeError):
        for source in card["training_data"]:
            source["corpus"] = shared_name(source["corpus"])
    with contextlib.suppress(KeyError, TypeError, AttributeError):
        card["completion"]["corpora"] = list(map(shared_name, card["completion"]["corpora"]))
    return card
