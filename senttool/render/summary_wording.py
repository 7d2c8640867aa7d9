"""The words and figures that a summary shows, on a terminal and on a page alike."""

from typing import NamedTuple

from senttool.render.safe import one_line
from senttool.summary.counting import Summary
from senttool.summary.rows import Group, Row


class Wording(NamedTuple):
    title: str
    subject: str
    nameless: str
    mentions: str


WORDING = {
    "aspect": Wording("What the reviews say", "aspect", "(no aspect named)", "mentions"),
    "cited": Wording("How works are cited", "cited work", "(unidentified works)", "citations"),
    "citing": Wording("How papers cite", "citing paper", "(unidentified papers)", "citations"),
}
FIGURES = "Share: % of the judged records that mention it. Net: % positive minus % negative."
_MOST_GROUPS = 60


def row_name(summary: Summary, row: Row) -> str:
    return one_line(row.subject.title or row.name or WORDING[summary.per].nameless, 120)


def group_name(group: Group) -> str:
    return "(none)" if group.value is None else one_line(str(group.value), 80)


def net_score(row: Row) -> str:
    """From -100, all negative, to +100."""
    net = row.net
    return "" if net is None else f"{round(net * 100):+}".replace("+0", "0")


def percent(part: int, whole: int) -> str:
    share = part / whole if whole else 0
    return "<0.1%" if 0 < share < 0.001 else f"{share:.1%}" if 0 < share < 0.0995 else f"{share:.0%}"


def opinion_words(row: Row, kind: str, count: int) -> list[tuple[str, int]]:
    return [(one_line(term, 40), times) for term, polarity, times in row.opinions(count) if polarity == kind]


def shown_groups(summary: Summary) -> list[Group]:
    """The groups that are drawn, in their order: the latest periods, or else the largest groups."""
    if summary.over_time:
        return summary.groups[-_MOST_GROUPS:]
    largest = set(sorted(summary.groups, key=lambda group: -group.records)[:_MOST_GROUPS])
    return [group for group in summary.groups if group in largest]


def groups_left_out(summary: Summary) -> str:
    if len(summary.groups) <= _MOST_GROUPS:
        return ""
    which = "latest" if summary.over_time else "largest"
    return f"The {_MOST_GROUPS} {which} of {len(summary.groups):,} groups are shown. CSV and JSONL output hold all."
