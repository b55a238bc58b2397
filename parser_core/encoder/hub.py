"""What may be said to the model hub: an encoder's public name, and nothing about the user."""

import difflib
import os
import re
from pathlib import Path

_OWNER_AND_NAME = re.compile(r"[A-Za-z0-9][\w-]*/\w[\w.-]*", re.ASCII)
# Only the hub's first models have no owner.
_FIRST_MODELS = re.compile(r"(distil|xlm-)?(ro|camem)?berta?-(base|large)(-[a-z-]+)?")
_FILE_ENDING = re.compile(r"\.(txt|vec|bin|gz|zip|tar|json|safetensors|pt|onnx|model)$", re.IGNORECASE)
_USUAL_FOLDERS = ("model", "models", "encoder", "encoders", "vectors", "data", "checkpoints", "downloads")


def is_hub_name(name: str) -> bool:
    """False for whatever could be a path that was mistyped."""
    if _FIRST_MODELS.fullmatch(name):
        return True
    if not _OWNER_AND_NAME.fullmatch(name) or _FILE_ENDING.search(name):
        return False
    owner, _, model = name.partition("/")
    holders = [folder.name for folder in Path().glob("*") if os.path.exists(folder / model)]
    is_folder = os.path.exists(owner) or os.path.isdir(Path.home() / owner) or os.path.isdir(f"/{owner}")
    return not (is_folder or owner.lower() in _USUAL_FOLDERS or difflib.get_close_matches(owner, holders))


def switch_telemetry_off() -> None:
    """Call it before each request. The client reads the variable once, and its helpers read it themselves."""
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    from huggingface_hub import constants

    constants.HF_HUB_DISABLE_TELEMETRY = True
