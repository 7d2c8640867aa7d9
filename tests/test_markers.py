import pytest

from senttool.markers import find_markers


@pytest.mark.parametrize(
    ("text", "markers"),
    [
        ("Shown in [3], [ 5,7-9] and (12).", ["[3], [ 5,7-9]", "(12)"]),
        ("Trials [1]–[5] agree.", ["[1]–[5]"]),
        ("However, Lind and Moor (2004) disagree.", ["Lind and Moor (2004)"]),
        ("We follow Lind et al. (1999a, b) here.", ["Lind et al. (1999a, b)"]),
        (
            "Known (e.g., Lind, Moor & Ek, 2004; van Dam et al. , 2011).",
            ["(e.g., Lind, Moor & Ek, 2004; van Dam et al. , 2011)"],
        ),
        ("As Öberg (1996: 134) says.", ["Öberg (1996: 134)"]),
        ("It is fast (like the one in Lind and Moor 2004).", ["Lind and Moor 2004"]),
        ("In 2004 we saw O(1) time (on the 2002 set) in 12 (40%) cases.", []),
        ("", []),
    ],
)
def test_markers_are_found_whole(text, markers):
    assert [text[start:end] for start, end in find_markers(text)] == markers


@pytest.mark.parametrize("unit", ["A", "(Aa ", "[1,", "Aa, ", "( "])
def test_unclosed_repeats_hold_no_marker(unit):
    assert find_markers(unit * 20_000) == []
