"""A project's scheme: the built-in one that suits its trees, with what they add and what espalier.toml says.

Only what the trees have established gets in. So a slip is whatever the scheme does not have.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from parser_core.project.file import NAME_LISTS, Project
from parser_core.project.usage import Usage, tag_parts
from parser_core.trees.labels import extensions
from parser_core.trees.scheme import ANY_CATEGORY, FAMILIES, Names, Scheme, bare_tag

# What the trees use this often is their own, whatever a built-in scheme or a model says.
ESTABLISHED = 5
# Where no known tag set fits closely, only what is used once is suspect, and only in enough text.
_CLOSE_FIT = 0.98
_ENOUGH_WORDS = 2000
_COMMON = 20  # uses of a function tag, from which the trees show where it does not go
_CASE_KEYS = ("Ctrl+4", "Ctrl+5", "Ctrl+6", "Ctrl+7", "Ctrl+8")
_USUAL_CASES = ("N", "A", "D", "G")
_USUAL_SHARE = 0.05  # of a function tag's uses, from which another that comes with it is no rival


def scheme_of(
    usage: Usage,
    project: Project | None = None,
    model: Mapping[str, Sequence[str]] | None = None,
    psd: bool = False,
) -> Scheme:
    """`model` holds the names that a model knows. `psd` says that the file is named as a historical treebank's."""
    written = dict(project.scheme_settings) if project else {}
    labels = usage.labels
    is_historical = psd or labels["IP"] > max(labels["S"], labels["VP"])
    base = FAMILIES[written.get("family", "historical" if is_historical else "penn")]
    if project and project.start and "family" not in written and not is_historical:
        base = _without_its_names(base, usage)  # Penn's names have no place in a scheme of the project's own.
    scheme = _derived(usage, base, model or {})
    for kind in NAME_LISTS:
        listed = [
            part for name in written.pop(kind, ()) for part in (tag_parts(name) if kind == "tags" else [name])
        ]
        is_all = project and project.closed and listed
        written[kind] = _each_once(listed, () if is_all else getattr(scheme, kind))
    if (table := scheme.function_tags_of) and "function_tags_of" not in written:
        placed = {tag for tags in table.values() for tag in tags}
        free = (tag for tag in written["function_tags"] if tag not in placed)
        written["function_tags_of"] = {**table, ANY_CATEGORY: _each_once(table.get(ANY_CATEGORY, ()), free)}
    return scheme.changed(written)


def _each_once(*lists: Iterable[str]) -> Names:
    return tuple(dict.fromkeys(name for names in lists for name in names))


def _used(counts: Counter[str], times: int) -> list[str]:
    return [name for name, count in counts.most_common() if count >= times]


def _derived(usage: Usage, base: Scheme, model: Mapping[str, Sequence[str]]) -> Scheme:
    tags = usage.bare_tags()
    sources = [
        {kind: getattr(base, kind) for kind in NAME_LISTS},
        {kind: model.get(kind, ()) for kind in NAME_LISTS},
    ]
    for source in sources:
        source["tags"] = _each_once(*map(tag_parts, source["tags"]))
    covered = [sum(tags[tag] for tag in source["tags"]) for source in sources]
    # Schemes share tags such as VBD, so only one that fits about as well as the best counts.
    fits = [count >= max(tags.total() / 2, 0.9 * max(covered)) for count in covered]
    needed = ESTABLISHED if any(fits) else 1
    if tags.total() >= _ENOUGH_WORDS and max(covered) < _CLOSE_FIT * tags.total():
        needed = 2
    counts = {"labels": usage.labels, "tags": tags, "function_tags": usage.function_tags}
    known = [source for source, fit in zip(sources, fits, strict=True) if fit]
    names = {
        kind: _each_once(_used(counts[kind], needed), *(each[kind] for each in known)) for kind in NAME_LISTS
    }
    if not fits[0]:
        base = _without_its_names(base, usage)
    marks = [
        tag for tag, count in usage.marks.items() if count >= 0.9 * usage.tags[tag] and tag not in base.tags
    ]
    joiners = [
        tag for tag, count in usage.between_likes.items() if count >= max(ESTABLISHED, usage.tags[tag] / 4)
    ]
    new_kinds = [kind for kind in _used(usage.empty_elements, needed) if kind not in base.empty_elements]
    cases, case_tags = _cases(usage, base)
    return replace(
        base.changed(names),
        function_tags_of=_function_tags_of(usage, base, needed),
        rivals=_rivals(usage, base),
        cases=cases,
        case_tags=case_tags,
        keys={**base.keys, **{key: (f"-{case}",) for key, case in zip(_CASE_KEYS, cases, strict=False)}},
        empty_elements={**base.empty_elements, **dict.fromkeys(new_kinds, "")},
        conjunctions=_each_once(
            base.conjunctions, (tag for tag in joiners if tag not in (*base.tags, *marks))
        ),
        punctuation=_each_once(base.punctuation, marks),
    )


def _without_its_names(base: Scheme, usage: Usage) -> Scheme:
    """For trees with another tag set, of which the built-in scheme can only give the manner."""
    adjoining = [
        name for name, count in usage.adjoined.items() if count >= max(ESTABLISHED, usage.labels[name] / 10)
    ]
    return replace(
        base,
        labels=(),
        tags=(),
        function_tags=(),
        function_tags_of={},
        adjoining=tuple(adjoining),
        unlike_conjuncts=base.unlike_conjuncts if usage.labels[base.unlike_conjuncts] else "",
    )


def _function_tags_of(usage: Usage, base: Scheme, needed: int) -> dict[str, Names]:
    table = {name: list(tags) for name, tags in base.function_tags_of.items()}
    placed = {*_used(usage.function_tags, _COMMON), *(tag for tags in table.values() for tag in tags)}
    placed -= set(table.get(ANY_CATEGORY, ()))
    for (name, tag), count in usage.pairs.most_common():
        is_built_in = name in base.function_tags_of and tag in base.function_tags
        is_free = name in base.labels and name not in table
        if tag in placed and not is_free and count >= (needed if is_built_in else min(needed, 2)):
            table.setdefault(name, []).append(tag)
    return {
        name: _each_once(sorted(tags, key=lambda tag: -usage.pairs[name, tag]))
        for name, tags in table.items()
    }


def _rivals(usage: Usage, base: Scheme) -> tuple[Names, ...]:
    """The built-in groups, less what the trees do combine, and with the trees' own function tags."""
    counts = usage.function_tags

    def combine(tag: str, other: str) -> bool:
        share = _USUAL_SHARE * min(counts[tag], counts[other])
        return usage.together[frozenset((tag, other))] >= max(ESTABLISHED, share)

    def avoid(tag: str, other: str) -> bool:
        """They would have met by chance, on the categories that they share, and never did."""
        chances = (
            usage.pairs[name, tag] * usage.pairs[name, other] / total for name, total in usage.labels.items()
        )
        return sum(chances) >= ESTABLISHED

    groups: list[list[str]] = []
    for built_in in base.rivals:
        groups.append([])
        for tag in sorted(built_in, key=lambda tag: -counts[tag]):
            if not any(combine(tag, other) for other in groups[-1]):
                groups[-1].append(tag)
    placed = {*base.function_tags, *(tag for group in base.rivals for tag in group)}
    for tag in (tag for tag in _used(counts, ESTABLISHED) if tag not in placed):
        apart = (group for group in groups if not any(usage.together[frozenset((tag, it))] for it in group))
        if group := next((group for group in apart if avoid(tag, group[0])), None):
            group.append(tag)
        else:
            groups.append([tag])
    return tuple(tuple(group) for group in groups if len(group) > 1)


def _cases(usage: Usage, base: Scheme) -> tuple[Names, Names]:
    """The built-in cases if the trees mark any, and the tags that mostly have one."""
    marked, totals = Counter[str](), Counter[str]()
    for tag, count in usage.tags.items():
        totals[bare_tag(tag)] += count
        if not set(extensions(tag)).isdisjoint(base.cases):
            marked[bare_tag(tag)] += count
    case_tags = tuple(tag for tag, count in marked.most_common() if 2 * count > totals[tag])
    used = {name for tag in usage.tags for name in extensions(tag)}
    return tuple(case for case in base.cases if marked and (case in used or case in _USUAL_CASES)), case_tags
