"""`senttool eval`, as users run it."""

import csv
import io
import json
import math
import random
import subprocess
import sys

import pytest
from fake_model import write_model

from senttool.records import LABELS
from senttool.scoring.scorer import BLOCKS
from senttool.scoring.shortcut import Shortcut
from senttool.seen import write_seen

TEXT = "The food was good, the service slow, and the wine list long. More food!"


def at(term, polarity, text=TEXT, last=False, **more):
    start = text.rindex(term) if last else text.index(term)
    return {"term": term, "start": start, "end": start + len(term), "polarity": polarity, **more}


def asked(term, polarity, confidence=0.9, **more):
    return at(term, polarity, confidence=confidence, query=term, **more)


def nowhere(polarity=None, **more):
    return {"term": None, "start": None, "end": None, "polarity": polarity, **more}


def words(*terms):
    return [{key: value for key, value in at(term, None).items() if key != "polarity"} for term in terms]


def review(gold, predicted, **more):
    return {"text": TEXT, "aspects": gold, "prediction": predicted, **more}


def citation(label, polarity, confidence=0.9, **more):
    return {"text": "As in [1].", "label": label, "prediction": [nowhere(polarity, confidence=confidence)], **more}


def counted(scores):
    return scores["matched"], scores["predicted"], scores["gold"]


def save(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


@pytest.fixture
def score(cli):
    def report(records, *arguments, code=0):
        result = cli("eval", *arguments, stdin=records)
        assert result.code == code, result.stderr
        (report,) = result.records
        return report

    return report


@pytest.fixture
def refused(cli):
    def message(records, *arguments):
        result = cli("eval", *arguments, stdin=records)
        assert (result.code, result.stdout) == (2, "")
        return result.stderr

    return message


GOLD = [at("food", "positive"), at("service", "negative"), at("wine list", "neutral")]
GIVEN = review(GOLD, [asked("food", "positive"), asked("service", "positive", 0.7), asked("wine list", "neutral")])
FOUND = review(GOLD, [at("food", "positive"), at("service", "positive"), at("wine", "neutral"), nowhere("negative")])


def test_given_aspects(score):
    report = score([GIVEN, review([], [])])
    assert (report["task"], report["aspects"], report["n"]) == ("absa", "given", 3)
    assert (report["accuracy"], report["macro_f1"]) == pytest.approx((2 / 3, (2 / 3 + 0 + 1) / 3))
    assert report["confusion"]["negative"] == {"positive": 1, "negative": 0, "neutral": 0}
    assert report["calibration_error"] == pytest.approx((0.1 + 0.1 + 0.7) / 3)
    assert "found" not in report


def test_found_aspects_need_the_exact_span_and_an_opinion_without_an_aspect_is_not_one(score):
    report = score([FOUND, review([], [at("food", "neutral")])])
    assert (report["aspects"], report["n"], report["accuracy"]) == ("found", 3, pytest.approx(1 / 3))
    assert {name: counted(scores) for name, scores in report["found"].items()} == {
        "spans": (2, 4, 3),
        "with_polarity": (1, 4, 3),
    }
    assert report["found"]["spans"]["f1"] == pytest.approx(4 / 7)


def test_a_mix_of_given_and_found_says_so(score):
    report = score([GIVEN, FOUND])
    assert (report["aspects"], report["n"], counted(report["found"]["spans"])) == ("mixed", 6, (2, 3, 3))


def test_a_gold_span_that_is_listed_twice_is_found_once(score):
    report = score([review([GOLD[0], GOLD[0]], [GOLD[0]])])
    assert (report["n"], report["accuracy"], counted(report["found"]["spans"])) == (2, 1, (1, 1, 1))


def test_rows_that_label_one_aspect_give_recall_but_no_precision(score):
    rows = [
        {"text": TEXT, "aspect": term, "label": "pos", "prediction": FOUND["prediction"]} for term in ("Food", "list")
    ]
    report = score(rows)
    spans = report["found"]["spans"]
    assert (spans["recall"], spans["precision"], spans["f1"]) == (0.5, None, None)
    assert list(report["intervals"]) == ["accuracy", "macro_f1"]
    assert "no precision" in report["notes"][0]


def test_opinion_spans_and_implicit_opinions(score):
    gold = [at("food", "positive", opinions=words("good")), nowhere("negative", opinions=words("list long"))]
    gold += [nowhere("positive", opinions=words("More"))]
    found = [at("food", "positive", opinions=words("good")), nowhere("negative", opinions=words("long"))]
    found += [nowhere("negative", opinions=words("More")), nowhere("positive", opinions=words("slow"))]
    report = score([review(gold, found)])
    assert (report["n"], report["left_out"]) == (1, {"implicit": 2})
    assert {name: counted(scores) for name, scores in report["found"].items()} == {
        "spans": (1, 1, 1),
        "with_polarity": (1, 1, 1),
        "opinions": (2, 4, 3),
        "implicit": (1, 3, 2),
    }
    given = score([review(gold, [asked("food", "positive", opinions=words("good", "slow"))])])
    assert (given["accuracy"], counted(given["opinions"])) == (1, (1, 2, 1))


def test_three_classes_leave_out_conflict_and_take_the_best_other_score(score):
    scores = {"positive": 0.1, "negative": 0.3, "neutral": 0.0, "conflict": 0.6}
    gold = [at("food", "conflict"), at("service", "negative")]
    items = [at("food", "positive"), at("service", "conflict", confidence=0.6, scores=scores)]
    assert score([review(gold, items)])["accuracy"] == 0
    report = score([review(gold, items)], "--classes", "3")
    assert (report["n"], report["accuracy"], report["left_out"]) == (1, 1, {"conflict": 1})
    assert report["reliability"][0]["confidence"] == pytest.approx(0.75)
    assert counted(report["found"]["with_polarity"]) == (1, 1, 1)
    items[1]["polarity"] = None
    assert score([review(gold, items)], "--classes", "3")["accuracy"] == 0


def test_a_term_without_offsets_is_one_item_judged_by_its_surest_occurrence(score):
    items = [at("food", "neutral", confidence=0.5), at("food", "positive", last=True, confidence=0.8)]
    gold = [{"term": "Foods", "polarity": "positive"}]
    given = score([review(gold, [{**item, "query": "Foods"} for item in items])])
    assert (given["n"], given["accuracy"]) == (1, 1)
    assert counted(score([review(gold, items)])["found"]["with_polarity"]) == (1, 1, 1)


def test_a_term_that_is_labelled_once_per_occurrence_is_paired_in_order(score):
    items = [asked("food", "neutral"), asked("food", "positive", last=True)]
    gold = [{"term": "food", "polarity": "neutral"}, {"term": "food", "polarity": "positive"}]
    assert score([review(gold, items + items)])["accuracy"] == 1


def test_another_occurrence_is_not_the_gold_span_but_an_item_without_offsets_is(score):
    assert score([review(GOLD[:1], [at("food", "positive", last=True)])])["accuracy"] == 0
    assert score([review(GOLD[:1], [{"term": "Food", "polarity": "positive"}])])["found"]["spans"]["f1"] == 1


def test_no_answer_is_wrong_unless_the_gold_is_null(score):
    gold = [{"term": "wifi", "polarity": None}, {"term": "price", "polarity": "negative"}, at("food", "positive")]
    gold += [{"term": "service", "polarity": None}, at("wine", "none")]
    items = [nowhere(query="wifi"), nowhere(query="price"), asked("food", None), asked("service", "negative")]
    report = score([review(gold, [*items, asked("wine", "neutral")])])
    assert (report["n"], report["accuracy"]) == (4, 0.25)
    assert (report["absent_terms"], report["left_out"]) == (1, {"not_aspects": 1})
    assert report["confusion"]["null"] == {"positive": 0, "negative": 1, "null": 1}
    assert "calibration_error" in report and sum(one["n"] for one in report["reliability"]) == 1


def test_the_gold_of_bad_and_skipped_records_is_missed(cli):
    earlier = {"text": TEXT, "aspects": GOLD[:1], "senttool_error": {"cause": "earlier"}}
    misfit = review([{**GOLD[0], "start": 0}, GOLD[1]], [])
    skipped = review(GOLD[:1], [], senttool_skipped="not English")
    records = [earlier, FOUND, misfit, skipped, {"text": "unlabelled", "prediction": []}]
    result = cli("eval", stdin="".join(json.dumps(record) + "\n" for record in records) + "{broken\n")
    (report,) = result.records
    assert (result.code, report["n"], counted(report["found"]["spans"])) == (1, 7, (2, 3, 7))
    assert report["records"] == {"scored": 1, "unlabelled": 1, "bad": 3, "skipped": 1}
    assert "<stdin>:3: the offsets" in result.stderr and "<stdin>:6: " in result.stderr


@pytest.mark.parametrize(
    "prediction",
    [
        None,
        "positive",
        [1],
        [{}],
        [at("food", "great")],
        [at("food", "positive", confidence=90)],
        [at("food", "positive", confidence="high")],
        [{**GOLD[0], "start": [4]}],
        [{"term": 5, "polarity": "positive"}],
        [at("food", "conflict", scores={"conflict": 1})],
        [at("food", "positive", scores=["conflict"])],
    ],
)
def test_a_malformed_prediction_costs_only_its_record(cli, prediction):
    result = cli("eval", "--classes", "3", "--errors", "9", stdin=[GIVEN, review(GOLD, prediction)])
    assert (result.code, result.records[0]["n"]) == (1, 6)
    assert "<stdin>:2: " in result.stderr


def test_items_name_their_text_fields(score):
    title, body = "food ok", "food bad"
    gold = [at("food", "neutral", title, field="title"), at("food", "negative", body, field="details")]
    items = [at("food", "negative", body, field="details")]
    nothing = {"title": "Hm", "details": "", "aspects": [], "prediction": []}
    rows = [{"title": title, "details": body, "aspects": gold, "prediction": one} for one in (items, gold)]
    report = score([nothing, *rows])
    assert (report["n"], report["accuracy"], counted(report["found"]["spans"])) == (4, 0.75, (3, 3, 4))


def test_citations_with_groups_and_mistakes(score):
    records = [citation("o", "neutral", venue="ACL")] * 3 + [citation("n", None, venue="ACL")]
    records += [citation("p", "neutral", 0.6, venue=2020), citation("n", "positive", 0.8)]
    report = score(records, "--by", "Venue", "--errors", "2")
    assert (report["task"], report["accuracy"], report["baseline"]["label"]) == ("citation", 0.5, "neutral")
    groups = [(group["value"], group["n"], group["accuracy"]) for group in report["by"]["groups"]]
    assert groups == [("ACL", 4, 0.75), ("2020", 1, 0), (None, 1, 0)]
    assert [(one["line"], one["gold"], one["predicted"]) for one in report["errors"]] == [
        (6, "negative", "positive"),
        (5, "positive", "neutral"),
    ]
    assert [one["line"] for one in score(records, "--errors", "9")["errors"]] == [6, 5, 4]


def test_a_large_sorted_input_keeps_an_honest_interval(score):
    size = 4 * BLOCKS
    report = score([citation("p", "positive")] * (size // 2) + [citation("p", "neutral")] * (size // 2))
    low, high = report["intervals"]["accuracy"]
    assert high - low == pytest.approx(2 * 1.96 * 0.5 / math.sqrt(size), rel=0.15)


@pytest.mark.parametrize("make", [at, asked])
def test_the_shortcut_gives_the_report_of_the_general_path(cli, monkeypatch, make):
    draw = random.Random(0)
    odd_gold = [at("food", "none"), at("food", None), at("food", "Pos"), {"term": "food", "polarity": "neutral"}]
    odd_gold += [nowhere("negative"), {**GOLD[0], "start": 0}, at("food", "neutral", opinions=words("good")), GOLD[0]]
    odd_items = [nowhere("negative", confidence=0.5), nowhere(query="food", confidence=None), GOLD[0], "food"]
    odd_items += [
        asked("food", "great"),
        asked("food", "neutral", 2),
        {**nowhere("neutral", confidence=1), "term": "food"},
    ]
    odd_fields = [{"senttool_skipped": "not English"}, {"senttool_error": {"cause": "earlier"}}, {"text": None}]

    def some(usual, odd):
        return draw.sample(usual, draw.randint(0, len(usual))) + draw.choices(odd, k=draw.random() < 0.2)

    def record():
        terms, polarities = ("food", "service", "wine", "list"), LABELS["absa"]
        gold = [at(term, draw.choice(polarities)) for term in terms]
        items = [make(term, draw.choice((*polarities, None)), confidence=draw.random()) for term in terms]
        return review(some(gold, odd_gold), some(items, odd_items)) | draw.choice(odd_fields + [{}] * 30)

    records, taken, add = [record() for _ in range(1500)], [], Shortcut.add
    monkeypatch.setattr("senttool.scoring.evaluation.SAMPLE", 1)
    monkeypatch.setattr(Shortcut, "add", lambda *arguments: taken.append(add(*arguments)) or taken[-1])
    tuned = cli("eval", stdin=records)
    monkeypatch.setattr(Shortcut, "add", lambda *_: False)
    general = cli("eval", stdin=records)
    assert 0.3 < sum(taken) / len(taken) < 0.9
    assert {**tuned.records[0], "seen": None} == {**general.records[0], "seen": None}
    assert (tuned.code, tuned.stderr) == (general.code, general.stderr)


def test_the_signature_follows_the_gold_and_the_settings_but_not_the_answers(score):
    def data(records, *arguments):
        return dict(part.split(":") for part in score(records, *arguments)["signature"].split("|"))

    first = data([GIVEN])
    assert data([{**GIVEN, "id": 1, "prediction": [asked("food", "neutral")]}]) == first
    assert data([{**GIVEN, "aspects": [at("food", "neutral"), *GOLD[1:]]}])["data"] != first["data"]
    assert data([GIVEN], "--classes", "3", "--seed", "5") == {**first, "classes": "3", "seed": "5"}


def test_against_another_run(score, refused, tmp_path):
    ours = [citation("p", "positive")] * 12 + [citation("n", "neutral")]
    theirs = [citation("p", "neutral")] * 12 + [citation("n", "negative")]
    other = save(tmp_path / "other.jsonl", theirs)
    against = score(ours, "--against", other)["against"]
    assert against["only_right"] == {"this": 12, "other": 1}
    assert against["metrics"]["accuracy"]["difference"] == pytest.approx(11 / 13)
    assert against["metrics"]["accuracy"]["p"] < 0.01
    with_broken_line = tmp_path / "broken.jsonl"
    with_broken_line.write_text("{broken\n" + other.read_text())
    assert score(ours, "--against", with_broken_line, code=1)["against"]["metrics"] == against["metrics"]
    assert "differ in text or labels" in refused(ours[::-1], "--against", other)
    assert "differ in text or labels" in refused([{**ours[0], "text": "Unlike [2]."}], "--against", other)
    assert "ends before <stdin>:14" in refused(ours + ours, "--against", other)
    assert "past the input's end" in refused(ours[:3], "--against", other)
    assert "no predictions" in refused(ours, "--against", save(tmp_path / "gold.jsonl", [{"text": "a", "label": "p"}]))
    assert "is also an input" in refused(ours, "--against", other, "--output", other, "--force")


def test_against_an_unlike_run_says_so(score, tmp_path):
    report = score([GIVEN], "--against", save(tmp_path / "found.jsonl", [FOUND]))
    assert list(report["against"]["metrics"]) == ["accuracy", "macro_f1"]
    assert "unlike runs" in report["notes"][-1]


@pytest.mark.parametrize(
    ("threshold", "code"), [("0.3", 1), ("0.2", 0), ("accuracy=0.3", 0), ("span-f1=0.7", 1), ("polarity_f1=0.3", 0)]
)
def test_fail_under(cli, threshold, code):
    result = cli("eval", "--fail-under", threshold, "--fail-under", "0", stdin=[FOUND])
    assert (result.code, result.records[0]["n"], "is under" in result.stderr) == (code, 3, bool(code))


def test_a_threshold_on_a_score_that_the_run_lacks_does_not_pass(cli):
    result = cli("eval", "--fail-under", "span_f1=0", stdin=[GIVEN])
    assert result.code == 2 and "has no span_f1" in result.stderr


@pytest.mark.parametrize(
    ("records", "arguments", "message"),
    [
        ([GIVEN, {"text": TEXT, "aspects": GOLD}], [], "<stdin>:2: the input is partly predicted"),
        ([{"text": TEXT, "aspects": GOLD}, GIVEN], [], "<stdin>:1: the input is partly predicted"),
        ([GIVEN], ["--model", "absa"], "Leave out --model"),
        ([GIVEN], ["--prediction", "guess"], "have no `guess`"),
        ([GIVEN], ["--by", "shop"], "no labelled record has the field 'shop'"),
        ([GIVEN], ["--fail-under", "80"], "from 0 to 1"),
        ([GIVEN], ["--fail-under", "nan"], "from 0 to 1"),
        ([GIVEN], ["--fail-under", "recall=0.5"], "not a metric"),
        ([GIVEN], ["--against", "-"], "only once"),
        ([citation(0, "neutral"), citation(1, "positive")], [], "ambiguous"),
        ([citation("p", "positive")], ["--classes", "4"], "three classes"),
        ([{"text": TEXT, "prediction": []}], [], "no gold label"),
        ([{"text": TEXT}], [], "no gold label"),
        ([], [], "no gold label"),
    ],
)
def test_usage_errors(refused, records, arguments, message):
    assert message in refused(records, *arguments)


LABELLED = [
    {"text": "The food is good, as is the view.", "aspects": [{"term": "food", "polarity": "positive"}]},
    {"text": "A bad menu.", "aspects": [{"term": "menu", "start": 6, "end": 10, "polarity": "negative"}]},
    {"text": "Unlabelled food."},
    {"text": "A good screen.", "aspects": [{"term": "screen", "polarity": "negative"}]},
    {"text": "A bad battery.", "aspects": [{"term": "battery", "start": 0, "end": 7, "polarity": "negative"}]},
    {"text": "Die Bedienung war sehr langsam und das Essen ist nicht gut.", "aspect": "Essen", "label": "negative"},
]


def test_running_a_model_gives_the_scores_of_both_pipelines(cli, score, fake):
    both = score(LABELLED, "--model", fake, "--jobs", "1", code=1)
    given, found = (
        score(cli("predict", "absa", "--model", fake, "--jobs", "1", *flags, stdin=LABELLED).records, code=1)
        for flags in (["--aspect"], [])
    )
    assert (both["aspects"], both["n"], both["accuracy"]) == ("both", 5, 0.4)
    assert both["records"] == given["records"] == {"scored": 3, "unlabelled": 1, "bad": 1, "skipped": 1}
    assert both["confusion"] == given["confusion"]
    assert both["found"] == found["found"]
    assert score(LABELLED, "--model", fake, "--jobs", "1", "--language", "any", code=1)["records"]["skipped"] == 0


def test_a_model_that_cannot_find_aspects_is_scored_on_given_ones(score, fake):
    write_model(fake, settings={"finds_aspects": False})
    report = score(LABELLED[:2], "--model", fake, "--jobs", "1")
    assert (report["aspects"], report["accuracy"], "found" in report) == ("given", 1, False)


def test_the_task_is_told_by_a_late_label_and_picks_the_default_model(score, fake, tmp_path, monkeypatch):
    models = {"absa": fake, "citation": write_model(tmp_path / "citation", "citation").path}
    monkeypatch.setattr("senttool.bundle.shipped_path", models.__getitem__)
    unlabelled = [{"text": "Nothing."}] * 150
    assert score([*unlabelled, LABELLED[0]], "--jobs", "1")["task"] == "absa"
    report = score([*unlabelled, {"text": "A good idea [1].", "label": "p"}], "--jobs", "1")
    assert (report["task"], report["model"], report["accuracy"]) == ("citation", "citation", 1)
    assert "taken for citations" in report["notes"][0]


def test_texts_that_the_model_has_seen_are_pointed_out(cli, fake, monkeypatch):
    write_seen(fake, [LABELLED[0]["text"].upper(), TEXT])
    write_model(fake)
    result = cli("eval", "absa", "--model", fake, "--jobs", "1", stdin=LABELLED[:2])
    assert result.records[0]["seen"] == {"records": 1, "of": 2}
    assert "was trained on the texts of 1 of 2 records" in result.stderr

    assert "trained on" not in cli("eval", stdin=[GIVEN]).stderr
    monkeypatch.setattr("senttool.scoring.provenance.shipped_path", lambda _name: fake)
    assert "if it made these predictions" in cli("eval", stdin=[GIVEN]).stderr


def test_a_predicted_table_with_labels_filled_in_is_scored_as_it_stands(cli, score, fake):
    texts = [{"text": "Good food, good service."}, {"text": "The screen is bad."}]
    table = cli("predict", "absa", "--model", fake, "--jobs", "1", "--format", "csv", stdin=texts).stdout.splitlines()
    labelled = "\n".join(row + label for row, label in zip(table, ["", "positive", "", "neutral"], strict=True))
    report = score(labelled, "--from", "csv")
    assert (report["task"], report["aspects"], report["n"], report["accuracy"]) == ("absa", "given", 2, 0.5)
    assert "model" not in report and "calibration_error" in report


HOSTILE = "[bold]<script>x</script>\x1b[31m"
EVERYTHING = [{**FOUND, "text": f"{TEXT} {HOSTILE}", "shop": f"={HOSTILE}"}, {**GIVEN, "shop": "寿司"}]


@pytest.fixture
def everything(cli, tmp_path):
    other = save(tmp_path / "other.jsonl", EVERYTHING)
    return lambda *arguments, **streams: cli(
        "eval", "--by", "shop", "--errors", "9", "--against", other, *arguments, stdin=EVERYTHING, **streams
    )


@pytest.mark.parametrize("columns", [40, 100])
def test_a_terminal_gets_a_drawing_in_which_text_stays_text(everything, monkeypatch, columns):
    monkeypatch.setenv("COLUMNS", str(columns))
    monkeypatch.setenv("TERM", "unknown")
    monkeypatch.setenv("NO_COLOR", "1")
    drawn = everything(terminal=["stdout"]).stdout
    for title in ("Found aspects", "By class", "Confusion", "Calibration", "By shop", "Against", "mistakes", "Note:"):
        assert title in drawn
    assert "\x1b[31m" not in drawn
    assert columns < 100 or ("=[bold]<script>" in drawn and "«service»" in drawn)


def test_the_page_stands_alone_and_text_stays_text(everything, tmp_path):
    assert everything("--output", tmp_path / "report.html").code == 0
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "<svg" in page and "<mark>service</mark>" in page and "&lt;script&gt;" in page
    assert not any(part in page for part in ("<script", "http:", "https:", "\x1b"))
    assert page.count("<div") == page.count("</div>")


def test_csv_has_a_row_for_each_figure(everything):
    header, *rows = csv.reader(io.StringIO(everything("--format", "csv").stdout.removeprefix("\ufeff")))
    figures = {tuple(row[:3]): row[3] for row in rows}
    assert (header, len(figures)) == (["section", "item", "metric", "value"], len(rows))
    assert figures["overall", "", "accuracy"] == "0.5"
    assert figures["per_class", "positive", "recall"] == "1.0"
    assert figures["by shop", f"'={HOSTILE}", "n"] == "3"
    assert float(figures["intervals", "accuracy", "low"]) <= 0.5 <= float(figures["intervals", "accuracy", "high"])


@pytest.mark.parametrize("format", ["jsonl", "table", "html", "csv"])
def test_a_gold_of_only_implicit_opinions_is_reported(cli, format):
    result = cli("eval", "--format", format, stdin=[review([nowhere("negative")], [nowhere("negative")])])
    assert result.code == 0 and "implicit" in result.stdout.lower()


def test_the_report_of_train_is_drawn_too():
    from senttool.render.console import open_console
    from senttool.render.report import draw_report
    from senttool.scoring.metrics import classification_scores, span_scores

    def scores(answer, matched):
        found = dict.fromkeys(("spans", "with_polarity"), span_scores(matched, 8, 8))
        return {**classification_scores(["positive"], [answer], LABELS["absa"]), "found": {"n": 8, **found}}

    report = {"task": "absa", "data": {}, **scores("positive", 7), "before": scores("neutral", 1), "notes": ["so so"]}
    draw_report(open_console(stream := io.BytesIO()), {**report, "calibration_error": 0.25})
    drawn = stream.getvalue().decode()
    assert all(part in drawn for part in ("1 held-out item", "before", "0.875", "0.125", "0.250", "Note: So so."))


def test_scoring_predicted_records_imports_nothing_heavy(tmp_path):
    program = "import sys; from senttool.cli.main import run; run(sys.argv[1:]); print(*sys.modules)"
    command = [sys.executable, "-c", program, "eval", save(tmp_path / "run.jsonl", [GIVEN])]
    report, modules = subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()
    assert json.loads(report)["n"] == 3
    assert {"sklearn", "scipy", "onnxruntime", "rich", "torch"}.isdisjoint(modules.split())
