"""Whether the model in use is English and the open document is not."""

from parser_core.basics.language import foreign_language
from parser_core.corpus.document import Document

ENGLISH_MODELS = (None, "gtn", "lc-generative", "lc-discriminative")  # the embedded ones
_SAMPLED_SENTENCES = 60


def language_of(document: Document) -> str:
    """Its name, or "" for English and for a text that is too short to tell."""
    sampled = range(0, len(document), max(len(document) // _SAMPLED_SENTENCES, 1))
    return foreign_language("\n".join(" ".join(document[at].words) for at in sampled)) or ""
