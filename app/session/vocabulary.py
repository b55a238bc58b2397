"""The labels, tags and function tags on offer: the corpus's own first, then the model's."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from typing import Any

from parser_core.edits.losses import quote
from parser_core.project.file import Project
from parser_core.project.scheme import scheme_of
from parser_core.project.usage import Usage
from parser_core.trees.labels import extensions, split_label
from parser_core.trees.lemmas import split_lemma, usual_mark
from parser_core.trees.scheme import GLOSSARY, bare_tag
from parser_core.trees.tree import Tree

KINDS = ("labels", "tags", "function_tags", "extensions")


def _counts(usage: Usage) -> dict[str, Counter[str]]:
    marked = Counter(name for tag in usage.tags.elements() for name in extensions(tag))
    return dict(zip(KINDS, (+usage.labels, +usage.tags, +usage.function_tags, marked), strict=True))


class LabelsOnOffer:
    """`kind` is one of KINDS throughout."""

    def __init__(self, trees: Sequence[Tree] = (), psd: bool = False) -> None:
        self.trees, self._usage, self._psd = trees, Usage(trees), psd
        self._counts = _counts(self._usage)
        self.use_model({})
        self.use_project(None)
        self.case_follows_caret = any("^" in tag for tag in self._counts["tags"])
        mark = usual_mark(word for tree in trees for word in tree.words)
        self.lemma_mark = mark if self.historical or mark == "#" else ""
        self.has_lemmas = bool(self.lemma_mark)

    def use_project(self, project: Project | None) -> None:
        self.scheme, self._project = scheme_of(self._usage, project, psd=self._psd), project
        self._keyed: list[str] = []

    def follow_trees(self, trees: Sequence[Tree]) -> None:
        """The scheme is taken from these from now on. Names keep their rank."""
        self._usage = Usage(trees)
        self.scheme = scheme_of(self._usage, self._project, psd=self._psd)

    @property
    def is_growing(self) -> bool:
        """Whether the user is making the scheme up, so that a new name is no surprise."""
        is_new = self._model_trains or (self.is_barred and not self.trees)
        return is_new and not (self._project and self._project.closed)

    @property
    def historical(self) -> bool:
        return self.scheme.historical

    def running_text(self, text: str) -> str:
        """Without the lemmas, where the corpus writes every word with one."""
        if not self.has_lemmas:
            return text
        return " ".join(split_lemma(word, self.lemma_mark)[0] for word in text.split(" "))

    def quote(self, words: Sequence[str]) -> str:
        return quote([self.running_text(word) for word in words])

    def learn(self, tree: Tree) -> None:
        """Offer the tree's names too. Known ones keep their rank, so that no key changes its meaning."""
        for kind, names in _counts(Usage([tree])).items():
            for name in names:
                if name not in self._counts[kind] and name not in self._model[kind]:
                    self._counts[kind][name], self._keyed = 0, []

    def use_model(
        self, info: Mapping[str, Any], disabled_labels: Collection[str] = (), is_barred: bool = False
    ) -> None:
        """A model that `is_barred` may say nothing about the document."""
        self._model = {kind: [] if is_barred else list(info.get(kind, ())) for kind in KINDS}
        self._disabled, self.is_barred = disabled_labels, is_barred
        self._keyed = []
        self._model_trains = info.get("trains", False)

    @property
    def model_fits(self) -> bool:
        """False where most of the corpus's tags are strange to a model that will not learn them."""
        tags, known = self._counts["tags"], set(self._model["tags"])
        knows_most = not known or 2 * sum(tags[tag] for tag in known) >= tags.total()
        return not self.is_barred and (self._model_trains or knows_most)

    def names(self, kind: str) -> list[str]:
        """Commonest first."""
        counts = self._counts[kind]
        model = self._model[kind] if self.model_fits else []
        counted = [name for name, count in counts.most_common() if count]
        listed = self._project.scheme_settings.get(kind, []) if self._project else []
        is_own_scheme = counted or self.is_barred or self._model_trains
        names = [*counted, *listed, *(model or ([] if is_own_scheme else self._glossary()[kind])), *counts]
        if listed and self._project and self._project.closed:
            names = [name for name in names if name in listed or bare_tag(name) in listed]
        return [name for name in dict.fromkeys(names) if kind != "labels" or name not in self._disabled]

    def resembles(self, other: LabelsOnOffer) -> bool:
        return (self.historical, self.model_fits) == (other.historical, other.model_fits) and bool(
            self._counts["tags"].keys() & other._counts["tags"].keys()
        )

    def keyed_function_tags(self) -> list[str]:
        """The nine commonest. Those that the model also ranks so high keep its key for them in every file."""
        if self._keyed:
            return self._keyed
        common = self.names("function_tags")[:9]
        usual = self._model["function_tags"][: len(common)] if self.model_fits else []
        others = (tag for tag in common if tag not in usual)
        self._keyed = [tag if tag in common else next(others) for tag in usual] + list(others)
        return self._keyed

    @property
    def has_extensions(self) -> bool:
        """Whether the words' tags carry case or the like, as in N-D."""
        return self.historical and self._counts["extensions"].total() > 0

    def describe(self, kind: str, name: str) -> str:
        glossary = self._glossary()
        if name in glossary[kind] or kind in ("function_tags", "extensions"):
            return glossary[kind].get(name, "")
        label = split_label(name)
        suffixes = glossary["function_tags"] | glossary["extensions"]
        meanings = [glossary[kind].get(label.category), *map(suffixes.get, label.function_tags)]
        return ", ".join(filter(None, meanings))

    def spell(self, kind: str, typed: str) -> str:
        """A known name in its own case. A new one gets capitals where all the known names have them."""
        names = self.names(kind)
        if typed in names:
            return typed
        known = next((name for name in names if name.casefold() == typed.casefold()), None)
        return known or (typed.upper() if all(name == name.upper() for name in names) else typed)

    def _glossary(self) -> dict[str, dict[str, str]]:
        return GLOSSARY[self.scheme.family]
