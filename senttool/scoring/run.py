"""One run over labelled records: each case is checked, compared with its gold, and summed."""

from typing import Any

from senttool.errors import BadRecord
from senttool.records import SKIPPED_KEY
from senttool.scoring.cases import Case, Cases
from senttool.scoring.counts import CELL
from senttool.scoring.matching import Comparison, Item, without_conflict
from senttool.scoring.scorer import Scorer


class Run:
    """The scores of an input so far, and whether its aspects were given or found."""

    def __init__(self, cases: Cases, drop_conflict: bool, seed: int, mistakes: int = 0) -> None:
        self.cases = cases
        self.scorer = Scorer(seed, mistakes)
        self._drop_conflict = drop_conflict
        self.has_given = self.has_found = False

    @property
    def aspects(self) -> str | None:
        """`both` where a model ran twice over every record, and `mixed` where the records differ."""
        if self.cases.task != "absa":
            return None
        if not self.cases.predicted:
            return "both" if self.has_found else "given"
        return "found" if not self.has_given else "mixed" if self.has_found else "given"

    @property
    def finds(self) -> bool:
        return self.aspects not in (None, "given")

    def add(self, case: Case) -> Comparison | None:
        """Count a case, unless it is unreadable. If its prediction cannot be used, it becomes bad and is missed."""
        if case.is_unreadable:
            return None
        try:
            comparison = self._compare(case, _checked(case.items, case))
        except BadRecord as error:
            case.record.fail(str(error))
            comparison = self._compare(case, [])
        except (AttributeError, KeyError, TypeError, ValueError):
            case.record.fail("the prediction is not a list of items as `senttool predict` writes them")
            comparison = self._compare(case, [])
        self.scorer.add(case, comparison)
        return comparison

    def _compare(self, case: Case, items: list[Item]) -> Comparison:
        comparison = Comparison(case.gold, len(case.texts) > 1, self._drop_conflict)
        if self.cases.task != "absa":
            comparison.add_citation(items)
            return comparison
        found = case.found or []
        if self._drop_conflict:
            items, found = list(map(without_conflict, items)), list(map(without_conflict, found))
        if items and "query" not in items[0]:
            comparison.add_found(items, self.cases.is_complete(case.record), with_accuracy=True)
            self.has_found = True
        else:
            comparison.add_given(items)
            if items:
                self.has_given = True
            if case.found is not None:
                self.has_found = True
            # Without items, nothing tells which kind of run this is: the gold is missed in either.
            if case.found is not None or not items:
                comparison.add_found(found, self.cases.is_complete(case.record), with_accuracy=False)
        return comparison


def _checked(items: Any, case: Case) -> list[Item]:
    if type(items) is not list:
        if items == () or case.record.fields.get(SKIPPED_KEY):
            return []
        raise TypeError
    for item in items:
        if item["polarity"] not in CELL:
            raise BadRecord(f"the predicted polarity {item['polarity']!r:.40} is not one of senttool's labels")
        if (confidence := item.get("confidence")) is not None and not 0 <= confidence <= 1:
            raise BadRecord(f"a predicted confidence must be from 0 to 1, and is {confidence}")
    return items
