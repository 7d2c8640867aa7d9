"""Sentence ends in scholarly prose, which is full of abbreviations and puts markers after the full stop."""

import re
from collections.abc import Iterator, Sequence

from senttool.records import Span

_STOP = re.compile(r"(?<![.!?])[.!?]++[\"'”’)\]]*+")
_START = re.compile(r" [\"'“‘(\[]?(?:[^\Wa-zß-ÿ]|[a-z]{1,4}-?[A-Z0-9])")
"""A capital, a digit or a Greek letter, or a name such as mRNA and p53."""
_COMMON_START = re.compile(
    r" (?:The|These|This|Those|Their|They|There|That|It|Its|We|Our|In|An?|As|At|By|For|To|On|Of|If|When|While|With"
    r"|All|Both|Each|After|Although|Because|Since|However|Thus|Therefore|Moreover|Furthermore|Here|Such|Other)[ ,]"
)
_NEVER_LAST = re.compile(r"(?<!\w)(?:e\. ?g|i\. ?e|cf|vs|viz|dr|prof|mrs?)$", re.IGNORECASE)
_SELDOM_LAST = re.compile(
    r"(?<![\w°])(?:[A-Zpv]|(?<=\.)[a-z]|(?i:al|etc|figs?|eqn?s?|refs?|tab|sect?|chap|suppl?|nos?|vol|pp|approx|ca|resp"
    r"|incl|spp?|ssp|subsp|var|cv|str|st|mt|inc|ltd|co|corp|jr|dept|univ|cat|ver|exp|ext|no|wt|mol|conc|def|thm|alg))$"
)
_LOOK_BACK = 8


def sentence_ends(text: str, markers: Sequence[Span]) -> Iterator[int]:
    """Where each sentence but the last ends. No end falls inside one of the `markers`, which are in order."""
    bracket_ends = {start: end for start, end in markers if text.startswith(("[", "("), start)}
    upcoming = iter(markers)
    marker = next(upcoming, None)
    for stop in _STOP.finditer(text):
        at, end = stop.span()
        while marker and marker[1] <= at:
            marker = next(upcoming, None)
        if (marker and marker[0] <= at) or _NEVER_LAST.search(text, max(0, at - _LOOK_BACK), at):
            continue
        is_abbreviation = text[at] == "." and _SELDOM_LAST.search(text, max(0, at - _LOOK_BACK), at)
        start = _COMMON_START if is_abbreviation else _START
        after_marker = bracket_ends.get(end) or bracket_ends.get(end + 1)
        if after_marker and start.match(text, after_marker):
            yield after_marker
        elif after_marker and text[after_marker : after_marker + 2].strip() in ("", "."):
            continue
        elif start.match(text, end):
            yield end
