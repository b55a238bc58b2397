"""English words whose full stop belongs to them. Old recovery journals count sentences by these lists."""

import re


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Never the last word of a sentence.
TITLES = _words(
    "mr mrs ms mx messrs mme mlle dr drs prof rev fr hon gen gov sen rep pres col lt sgt capt cmdr adm "
    "maj mt vs v cf viz e.g i.e approx ca p.s"
)
# These are also plain words, so they count only before a number.
BEFORE_NUMBERS = _words(
    "no nos fig figs art ch chap sec sect para p pp vol vols eq eqs ref refs tab ex op ext tel est min "
    "max mar sat sun wed"
)
RARER_BEFORE_NUMBERS = _words("app appx apt chs col cols eqn ill iss nr pg pl pt rm ser ste suppl tbl ver vv")
_OTHERS = _words(
    "st jr sr esq inc corp co ltd bros dept univ assn govt ave blvd rd ft etc al ibid seq ed eds resp "
    "spp sp jan feb apr jun jul aug sep sept oct nov dec tue tues thu thur thurs fri calif fla conn "
    "ariz oz lb lbs"
)
_RARER = _words(
    "abbr acad amb assoc asst atty attn bldg brig cdr cie cmdt coll comdr cpl depts dist dir div engr "
    "excl govs hosp hwy incl inst insp intl ln lieut mfg mfr mfrs mgmt mgr misc msgr mts natl pkwy "
    "profs pty pvt reps revd sens soc sq sra srta supt tbsp transl tsp twp "
    "ala colo kan ky md mich minn mont neb nev okla tenn va vt wis wyo"
)
DOTTED = r"(?:[^\W\d_]\.){2,8}|(?:Ph|Ed|[BM])\.[A-Z][a-z]{0,3}\."
_IS_DOTTED = re.compile(DOTTED)


def is_common_abbreviation(word: str) -> bool:
    lower = word.lower()
    return lower in TITLES or lower in _OTHERS or _IS_DOTTED.fullmatch(word + ".") is not None


def is_rarer_abbreviation(word: str) -> bool:
    """In capitals, MD and VA are written without a stop."""
    return word.lower() in _RARER and not word.isupper()


def is_abbreviation(word: str) -> bool:
    return is_common_abbreviation(word) or is_rarer_abbreviation(word)
