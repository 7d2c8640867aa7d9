"""Examples as the arrays that the network learns from, a sentence at a time."""

import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from senttool.atp.citations import marked_parts
from senttool.atp.decoding import ASPECT, FIRST, FURTHER, OPINION, OUTSIDE
from senttool.atp.distances import distance_rows, parse_heads
from senttool.atp.passages import Bounds, Forms, Passage, citation_passages, passage_index, review_passages
from senttool.atp.settings import Settings
from senttool.markers import find_markers
from senttool.records import LABELS, NOT_AN_ASPECT, Task
from senttool.training.examples import Example, Target

UNKNOWN = -1


@dataclass(slots=True, eq=False)
class Lesson:
    """A sentence, the wanted tag probabilities [words, 2, 3] (all zero where unknown), and its judged spans.

    Per span: its `bounds`, the wanted class probabilities, and per word whether that is an opinion on the span.
    """

    forms: Forms
    tags: np.ndarray
    bounds: list[Bounds] = field(default_factory=list)
    classes: list[list[float]] = field(default_factory=list)
    links: list[np.ndarray] = field(default_factory=list)
    tree: np.ndarray | None = None

    @classmethod
    def blank(cls, passage: Passage) -> "Lesson":
        return cls(tuple(map(sys.intern, passage.forms)), np.zeros((len(passage.forms), 2, 3), np.float16))

    def tag(self, row: int, bounds: Bounds, first: int = FIRST, further: int = FURTHER) -> None:
        self.tags[bounds[0] : bounds[1], row] = np.eye(3)[further]
        self.tags[bounds[0], row] = np.eye(3)[first]

    def judge(self, bounds: Bounds, target: Target, task: Task, opinions: Sequence[Bounds] | None = None) -> None:
        """Teach the target's class, if it has one, at `bounds`. A label that its scores contradict is a correction."""
        scores = target.scores or {}
        if target.label and scores.get(target.label, 0) < max(scores.values(), default=1):
            scores = {target.label: 1.0}
        classes = [scores.get(label, 0.0) for label in LABELS[task]]
        if total := sum(classes):
            links = np.full(len(self.forms), UNKNOWN if opinions is None else 0, np.int8)
            for start, end in opinions or ():
                links[start:end] = 1
            self.bounds.append(bounds)
            self.classes.append([share / total for share in classes])
            self.links.append(links)


def make_lessons(examples: Sequence[Example], task: Task, settings: Settings) -> list[Lesson]:
    if task == "citation":
        lessons = list(_citation_lessons(examples, settings.window))
    else:
        lessons = [lesson for example in examples for lesson in _review_lessons(example, settings.window)]
    lessons = [lesson for lesson in lessons if lesson.bounds or (settings.joint_tagging and lesson.tags.any())]
    if settings.uses_tree:
        for lesson, heads in zip(lessons, parse_heads([lesson.forms for lesson in lessons]), strict=True):
            lesson.tree = distance_rows(heads, lesson.bounds)
    return lessons


def marks_all_opinions(example: Example) -> bool:
    return example.complete and bool(example.targets) and all(t.opinions is not None for t in example.targets)


def _review_lessons(example: Example, window: int) -> list[Lesson]:
    passages = review_passages(example.text, [target.span for target in example.targets if target.span], window)
    lessons = [Lesson.blank(passage) for passage in passages]
    if not lessons:
        return []
    for lesson in lessons:
        lesson.tags[:, ASPECT, OUTSIDE] = example.complete
        lesson.tags[:, OPINION, OUTSIDE] = marks_all_opinions(example)
    for target in example.targets:
        opinions: dict[int, list[Bounds]] = defaultdict(list)
        for span in target.opinions or ():
            at = passage_index(passages, span)
            opinions[at].append(passages[at].bounds(span))
            lessons[at].tag(OPINION, opinions[at][-1])
        if target.span is None:  # an opinion without an aspect is judged at its own words
            for at, own in opinions.items():
                for bounds in own:
                    lessons[at].judge(bounds, target, "absa")
            continue
        at = passage_index(passages, target.span)
        bounds = passages[at].bounds(target.span)
        if target.label == NOT_AN_ASPECT:
            lessons[at].tag(ASPECT, bounds, OUTSIDE, OUTSIDE)
        else:
            lessons[at].tag(ASPECT, bounds)
            lessons[at].judge(bounds, target, "absa", None if target.opinions is None else opinions[at])
    return lessons


def _citation_lessons(examples: Sequence[Example], window: int) -> Iterator[Lesson]:
    by_text: dict[str, list[Target]] = defaultdict(list)
    for example in examples:
        by_text[example.text] += example.targets
    for text, targets in by_text.items():
        passages = citation_passages(text, window)
        lessons = {passage.words[0]: Lesson.blank(passage) for passage in passages}
        for target in (*targets, *_other_view(text, targets)):
            for passage, bounds in marked_parts(passages, target.span):
                lessons[passage.words[0]].judge(bounds, target, "citation")
        yield from lessons.values()


def _other_view(text: str, targets: Sequence[Target]) -> list[Target]:
    """What a sentence's labels also say, so that one model answers both with and without a marker.

    Markers that agree label the sentence, and a sentence's label is that of its only marker.
    """
    if len({target.label for target in targets}) != 1:
        return []
    if all(target.span for target in targets):
        return [targets[0]._replace(span=None)]
    markers = find_markers(text)
    return [targets[0]._replace(span=markers[0])] if len(markers) == 1 and not any(t.span for t in targets) else []
