from parser_core.search.corpussearch.command_file import read_commands
from parser_core.search.corpussearch.query import CorpusSearch, script_of
from parser_core.search.reports import matched_label

MILL = (
    "( (IP-MAT (CONJ and) (NP-SBJ (D the) (N miller) (CP-REL *ICH*-1)) (CODE <P_2>) (VBD ground) "
    "(NP-OB1 (NP (N rye)) (CONJP (CONJ and) (NP (N oats)))) (, ,) "
    "(CP-REL-1 (WNP-2 0) (C that) (IP-SUB (NP-SBJ *T*-2) (VBD slept))) (. .)) (ID MILL,1.7))"
)


def hits(query, text=MILL, node=""):
    """The labels of the hits, or of what an argument stands for."""
    found = CorpusSearch(read_commands(query), node).find([text]).get(0)
    return " ".join(matched_label(found.tree, match) for match in found.matches) if found else ""


def revised(query, text=MILL):
    """The tree, and the script's remarks."""
    script = script_of(read_commands(query))
    changed = dict(script.rewrite([(0, text)]))
    return str(changed[0].after) if changed else text, script.remarks
