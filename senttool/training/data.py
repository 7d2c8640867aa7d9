"""Turns labelled records into checked examples."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import suppress

from senttool.errors import BadRecord, InputError
from senttool.fields import Fields, lookup
from senttool.records import Gold, Query, Record, Task, Text
from senttool.terms import locate
from senttool.training.examples import Example, Target

_UNLABELLED = "record(s) without a label"
_EMPTY = "record(s) with an empty text"
_ABSENT = "labelled aspect(s) that do not occur in their text"


def load_examples(
    records: Iterable[Record], fields: Fields, task: Task, notify: Callable[[str], None]
) -> list[Example]:
    """Read all records, stop at the first bad one, and say what was left out."""
    examples: list[Example] = []
    left_out: dict[str, list[str]] = defaultdict(list)
    for record in fields.require(records):
        place = f"{record.file}:{record.line}"
        try:
            found, omissions = _read(record, fields, task)
        except BadRecord as error:
            raise InputError(f"{place}: {error}. Fix or remove that record: nothing was trained.") from error
        examples += found
        for omission in omissions:
            left_out[omission].append(place)
    fields.check_labels()
    for omission, places in left_out.items():
        notify(f"left out {len(places):,} {omission} (the first at {places[0]})")
    if not any(target.label or target.scores for example in examples for target in example.targets):
        where = "`label`" if task == "citation" else "`aspects[].polarity`, or in `label` beside `aspect`"
        raise InputError(f"the input has no labelled rows. Labels stand in {where}; --label-field names another field.")
    return _merge_equal_texts(examples, notify) if task == "absa" else examples


def _read(record: Record, fields: Fields, task: Task) -> tuple[list[Example], list[str]]:
    """A record's examples, and the reasons for whatever of it cannot be used."""
    if record.error is not None:
        raise BadRecord(record.error.get("cause") if isinstance(record.error, dict) else record.error)
    texts = fields.texts(record)
    golds = fields.gold(record, texts, task)
    if golds is None:
        return [], [_UNLABELLED]
    if not any(text.text.strip() for text in texts):
        return [], [_EMPTY]
    targets: dict[Text, list[Target]] = {text: [] for text in texts}
    omissions = []
    for gold in golds:
        placed = list(_place(gold, texts, task))
        if gold.label and not placed:
            omissions.append(_ABSENT)
        for text, target in placed:
            targets[text].append(target)
    complete = task == "absa" and not omissions and fields.is_complete(record)
    group = _citing_paper(record) if task == "citation" else None
    examples = [Example(text.text, own, complete, group) for text, own in targets.items() if own or complete]
    return [example for example in examples if example.text.strip()], omissions


def _place(gold: Gold, texts: list[Text], task: Task) -> Iterator[tuple[Text, Target]]:
    """The text and span of a gold item: one for each occurrence if it is a term without offsets."""
    if task == "absa" and gold.term is not None:
        for text, span in locate(Query(gold.term, gold.span, gold.field), texts):
            yield text, Target(span, gold.label, gold.opinions, gold.scores)
    else:
        text = next((text for text in texts if text.field == gold.field), texts[0])
        yield text, Target(gold.span, gold.label, gold.opinions, gold.scores)


def _citing_paper(record: Record) -> str | None:
    with suppress(KeyError):
        citing = lookup(record.fields, "citing")
        if citing not in (None, ""):
            return str(citing)
    return None


def _merge_equal_texts(examples: list[Example], notify: Callable[[str], None]) -> list[Example]:
    """One example per text, with one target per span. Where labels disagree, the later row is the correction."""
    targets: dict[str, dict[Hashable, Target]] = defaultdict(dict)
    complete = {example.text for example in examples if example.complete}
    disagreements = 0
    for example in examples:
        known = targets[example.text]
        for target in example.targets:
            key = target.span or (None, target.opinions)
            earlier = known.get(key, target)
            if target.label is not None or earlier.label is None:
                disagreements += earlier.label not in (None, target.label)
                known[key] = target
    if disagreements:
        notify(f"{disagreements:,} aspect(s) have two different labels in the same text: the later one is used")
    return [Example(text, list(known.values()), text in complete) for text, known in targets.items()]
