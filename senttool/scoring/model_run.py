"""Puts cases to a model, through the same stream as `predict`."""

from collections import deque
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing

from senttool.annotator import Settings
from senttool.bundle import Bundle
from senttool.fields import Fields
from senttool.predictor import predict_records
from senttool.records import PREDICTION_KEY, SKIPPED_KEY, Query, Record, Span, Text
from senttool.scoring.cases import Case


class _AlreadyRead(Fields):
    """The fields of the records that `run_model` makes."""

    def texts(self, record: Record) -> list[Text]:
        return list(record.fields["texts"])

    def queries(self, record: Record, texts: Sequence[Text]) -> list[Query] | None:
        return record.fields.get("queries")

    def marker(self, record: Record, text: Text) -> Span | None:
        return record.fields.get("marker")


def run_model(
    cases: Iterable[Case], bundle: Bundle, check_language: bool, jobs: int | None, device: str
) -> Generator[Case, None, None]:
    """Fill in each case's `items` for its gold aspects or marker and what the model `found` unaided, if it can."""
    is_absa = bundle.meta["task"] == "absa"
    finds = is_absa and bundle.meta["settings"].get("finds_aspects", True)
    waiting: deque[Case] = deque()

    def questions() -> Iterator[Record]:
        for case in cases:
            waiting.append(case)
            texts = case.texts if case.record.error is None else [Text(None, "")]
            if is_absa:
                queries = [Query(gold.term, gold.span, gold.field) for gold in case.gold if gold.term is not None]
                yield Record({"texts": texts, "queries": queries})
            else:
                yield Record({"texts": texts, "marker": case.gold[0].span if case.record.error is None else None})
            if finds:
                yield Record({"texts": texts})

    settings = Settings(given=True, check_language=check_language)
    answers = predict_records(questions(), bundle, _AlreadyRead(), settings, jobs=jobs, device=device, prompt=False)
    with closing(answers):
        for given in answers:
            case, found = waiting.popleft(), next(answers) if finds else None
            if case.record.error is None:
                case.items = given.fields[PREDICTION_KEY]
                case.found = found and found.fields[PREDICTION_KEY]
                if SKIPPED_KEY in given.fields:
                    case.record.fields[SKIPPED_KEY] = given.fields[SKIPPED_KEY]
            yield case
