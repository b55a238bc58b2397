"""Where an English sentence ends today. The rules that it builds on stay as recovery journals counted by them."""

import re
from collections.abc import Iterable, Iterator

from parser_core.formats.text.broken_words import with_plain_entities
from parser_core.formats.text.pasted_text import PastedTextRules
from parser_core.formats.text.sentence_ends import Ending, Line, starts_sentence

_SAYING = (
    r"(?:ask|answer|bark|bellow|call|demand|exclaim|gasp|groan|growl|hiss|holler|[ei]nquir|insist|laugh|moan|"
    r"mumbl|murmur|mutter|protest|question|repeat|respond|retort|roar|scream|shout|shriek|sigh|sneer|sob|squeal|"
    r"stammer|suggest|teas|urg|wail|warn|whisper|wonder|yell|add|blurt|continu|interrupt|plead|echo|chim)"
    r"(?:ed|e?s|e)?|begged|snapped|snaps|sobbed|cried|cries|replied|replies|queried|said|says?|thought|told|tells"
    r"|wanted\s++to\s++know"
)
# A speaker and a verb of saying, which has no clause of its own to report: Dr. Hale then asked her.
_SPEECH_TAG = re.compile(
    r"\s++(?P<first>[A-ZÀ-Þ][\w.'’-]*+)\s++(?:(?:[A-ZÀ-Þ][\w.'’-]*+|and|\w+ly|then|had|would)\s++){0,4}"
    rf"(?:{_SAYING})\b(?!:|,?\s++[\"“‘]|(?:\s++\w++)?\s++(?:that|nothing|no|whether|if|what|why|how)\b"
    r"|\s++(?:me|him|her|us|them)\s++to\b)"
)


class EnglishRules(PastedTextRules):
    def lines(self, lines: Iterable[str]) -> Iterator[Line]:
        for line in super().lines(lines):
            yield line._replace(seen=with_plain_entities(line.seen)) if "&" in line.seen else line

    def ends_sentence(self, ending: Ending) -> bool:
        marks, closers = ending.match["marks"] or "", ending.match["closers"] or ""
        is_quoted_cry = marks.endswith(("?", "!")) and closers.endswith(('"', "'", "”", "’", "»"))
        if is_quoted_cry and (tag := _SPEECH_TAG.match(ending.after)):
            return tag["first"] != "I" and starts_sentence(tag["first"])
        starts_name = ending.before[-2:-1] in " ([" and marks + closers == "." and ending.after[:1].isalpha()
        if starts_name and not starts_sentence(ending.following):  # .NET
            return False
        return super().ends_sentence(ending)
