from parser_core.search.queries import read_query
from parser_core.search.reports import matched_text

GARDEN = (
    "( (S (NP-SBJ-1 (DT The) (JJ old) (NN gate)) (VP (VBD was) (VP (VBN painted) (NP (-NONE- *-1)) "
    "(PP-TMP (IN in) (NP (NNP May))))) (. .)))"
)


def matches(pattern, text=GARDEN, language="tregex", **options):
    """What each match prints as."""
    found = read_query(pattern, language, **options).find([text]).get(0)
    return [matched_text(found.tree, match) for match in found.matches] if found else []


def firsts(pattern, text=GARDEN, language="tregex", **options):
    """Each match's own label or word."""
    return [match.lstrip("(").split(" ")[0] for match in matches(pattern, text, language, **options)]
