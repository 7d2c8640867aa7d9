"""Predicted records on a terminal and as a page."""

import io
import re

import lxml.html
import pytest
from predicted import FAILED, SKIPPED, absent, item, review
from rich.cells import cell_len

from senttool.fields import Fields
from senttool.records import Record
from senttool.render.writers import write_records

MEAL = review(
    "The price is fair but the service is poor.", ("price", "positive", "fair"), ("service", "negative"), id=7
)
NASTY = '[bold]x[/] :smile: \x1b[2J\x1b]0;t\x07 \x9b \u202e <script>alert(1)</script> " onclick="x'
STYLE = re.compile(r"\x1b\[[\d;]*m")


@pytest.fixture(autouse=True)
def plain_environment(monkeypatch):
    for name in ("NO_COLOR", "FORCE_COLOR", "COLORTERM", "TTY_COMPATIBLE"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("TERM", "xterm-256color")
    monkeypatch.setenv("COLUMNS", "80")


def table(cli, *records):
    return cli("show", "--format", "table", stdin=list(records)).stdout


def test_polarity_is_readable_without_colour(cli):
    assert table(cli, MEAL).splitlines() == [
        "id: 7",
        "The price(+) is fair but the service(-) is poor.",
        "  + positive  90%  price: fair",
        "  - negative  90%  service",
        "",
    ]


def test_a_terminal_gets_colour_unless_it_declines_and_a_pipe_gets_records(cli, monkeypatch):
    assert "38;5;160" in cli("show", stdin=[MEAL], terminal=["stdout"]).stdout
    monkeypatch.setenv("NO_COLOR", "1")
    drawn = cli("show", stdin=[MEAL], terminal=["stdout"]).stdout
    assert "38;5" not in drawn and "service(-)" in STYLE.sub("", drawn)
    assert cli("show", stdin=[MEAL]).records == [MEAL]


def test_each_aspect_gets_its_heat_map(cli):
    text = "good food bad wine"
    items = [
        item(text, "food", "positive", attention=[[0, 4, 0.8], [5, 9, 0.2], [10, 13, 0], [14, 18, 0]]),
        item(text, "wine", "negative", attention=[[0, 4, 0.1], [5, 9, 0], [10, 13, 0.9], [14, 18, 0]]),
    ]
    record = {"text": text, "prediction": items}
    drawn = cli("show", stdin=[record], terminal=["stdout"]).stdout
    assert re.findall(r"48;5;208m(\w+)", drawn) == ["good", "bad"]
    assert "attention: bad 90%, good 10%" in drawn
    page = lxml.html.fromstring(cli("show", "--format", "html", stdin=[record]).stdout)
    assert page.xpath('//span[@style="--heat:1.00"]/text()') == ["good", "bad"]


def test_records_without_an_answer_say_why(cli):
    unsure = review("The fan is there.", ("fan", None))
    records = [review("Hello."), SKIPPED, FAILED, {"text": "Hi.", "prediction": [absent("wifi")]}, unsure]
    result = cli("show", "--format", "table", stdin=records)
    for words in ("nothing found", "skipped: not English", "broken JSON: {oops", "not mentioned: wifi", "fan(?)"):
        assert words in result.stdout
    assert result.code == 1


def test_items_name_their_own_fields(cli):
    items = [item("Nice case", "case", "positive", field="title"), item("Bad zip", "zip", "negative", field="r.body")]
    first = {"title": "Nice case", "r": {"body": "Bad zip"}, "prediction": items}
    drawn = table(cli, first, {"title": "Arrived", "r": {"body": "On Monday"}, "prediction": []})
    assert "title: Nice case(+)" in drawn and "r.body: Bad zip(-)" in drawn and "r.body: On Monday" in drawn


@pytest.mark.parametrize("command", [["show"], ["summarize"], ["summarize", "--by", "id"]])
@pytest.mark.parametrize("width", [20, 45, 70, 100])
def test_lines_fit_the_terminal_with_wide_characters(cli, monkeypatch, command, width):
    monkeypatch.setenv("COLUMNS", str(width))
    text = "とても良い😀 " * 6 + "電池の持ち is great, " + "x" * 150
    record = review(text, ("電池の持ち", "positive", "great"), id="日本")
    drawn = cli(*command, "--format", "table", stdin=[record]).stdout
    assert max(map(cell_len, drawn.splitlines())) <= width
    assert "電池の持ち" in "".join(drawn.split())


@pytest.mark.parametrize("command", [["show"], ["summarize"], ["summarize", "--by", "shop"]])
def test_users_text_stays_text(cli, monkeypatch, command):
    monkeypatch.setenv("COLUMNS", "400")
    record = review(NASTY, (NASTY, "negative", NASTY[:30]), id=NASTY, shop=NASTY)
    for format in ("table", "csv"):
        drawn = STYLE.sub("", cli(*command, "--format", format, stdin=[record], terminal=["stdout"]).stdout)
        assert r"[bold]x[/] :smile: \x1b[2J" in drawn
        assert not re.search("[\x07\x1b\x9b\u202e]", drawn)
    page = lxml.html.fromstring(cli(*command, "--format", "html", stdin=[record]).stdout)
    assert not page.xpath("//script | //*[@onclick or @src or @href]")
    assert "<script>alert(1)</script>" in page.body.text_content()


@pytest.mark.parametrize("stop", [". ", " "])
def test_a_long_text_is_whole_and_its_items_stay_near_their_words(cli, stop):
    sentences = [f"The part{number}x is fine" for number in range(300)]
    text = stop.join(sentences)
    drawn = table(cli, review(text, *((f"part{number}x", "positive") for number in range(300))))
    shown = [line for line in drawn.splitlines()[1:] if not line.startswith("  + positive")]
    assert " ".join(shown).replace("(+)", "").split() == text.split()
    assert drawn.index("90%  part0x") < drawn.index("part100x(+)")


def test_a_record_is_drawn_before_the_next_is_asked_for():
    stream = io.BytesIO()

    def records():
        yield Record(dict(MEAL))
        assert b"service(-)" in stream.getvalue()
        yield Record(review("Done."))

    write_records(records(), "table", stream, Fields(), "prediction")
    assert b"Done." in stream.getvalue()


@pytest.mark.parametrize(
    "prediction",
    [
        "positive",
        [3],
        [{"polarity": "angry"}],
        [{"term": "zzz", "start": 0, "end": 3, "polarity": "positive"}],
        [{"term": 5, "polarity": "positive"}],
        [{"term": None, "polarity": "positive", "attention": [[1]]}],
        [{"term": None, "polarity": "positive", "confidence": "high"}],
    ],
)
def test_a_damaged_prediction_costs_only_its_record(cli, prediction):
    result = cli("show", "--format", "table", stdin=[{"text": "abc", "prediction": prediction}, MEAL])
    assert result.code == 1 and "<stdin>:1: " in result.stderr and "service(-)" in result.stdout


@pytest.mark.parametrize("command", ["show", "summarize"])
def test_input_without_predictions_is_refused_with_the_remedy(cli, command):
    result = cli(command, stdin=[{"text": "Fine.", "guess": []}])
    assert (result.code, result.stdout) == (2, "") and "senttool predict" in result.stderr
    assert cli(command, "--prediction", "guess", stdin=[{"text": "Fine.", "guess": []}]).code == 0
