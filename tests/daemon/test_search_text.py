"""How the text of a search is cut into alternatives, and how their words are taken."""

from contextlib import suppress
from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from huemap_core.retrieval.colour_text import ColourError, parse_colours
from huemap_daemon.query.interpretations import Interpreter
from huemap_daemon.query.search_text import Kind, parse_search
from huemap_daemon.query.spelling import corrections
from huemap_daemon.storage.catalog.words import Field
from huemap_protocol import HuemapError

LABELS = {"amber", "car", "zoo", "sky"}
NAMES = {"forest", "walk", "cornwall", "img 2031", "img 2031 jpg", "cotton", "100", "2019"}


def interpreter(text):
    def exists(term):
        return term.phrase in (LABELS if term.field is Field.LABELS else LABELS | NAMES)

    (words,) = parse_search(text)
    return Interpreter(words, exists, Field.ANY)


def brief(interpretations):
    return [([t.phrase for t in each.terms], each.colours) for each in interpretations]


@pytest.mark.parametrize(
    ("text", "alternatives"),
    [
        ("  ", []),
        ("teal OR orange", ["teal", "orange"]),
        ("beach teal or dark blue", ["beach teal", "beach dark blue"]),
        ("60% teal 20% orange or pink", ["60% teal 20% orange", "pink"]),
        ("new york or paris 2019", ["new york 2019", "paris 2019"]),
        ("red car or blue bus", ["red car", "blue bus"]),
        ("anna in 2018 or 2019", ["anna in 2018", "anna in 2019"]),
        ('"trick or treat"', ["trick or treat"]),
        ("or", ["or"]),
        ("or teal or", ["or teal or"]),
    ],
)
def test_alternatives(text, alternatives):
    assert [" ".join(word.text for word in words) for words in parse_search(text)] == alternatives


def test_too_many_alternatives_are_refused():
    with pytest.raises(HuemapError, match="16 alternatives"):
        parse_search("teal or red car or bus " * 20)


@pytest.mark.parametrize(
    ("text", "kinds"),
    [
        ("that beach photo from Cornwall in 2019", "FILLER NAME FILLER FILLER NAME FILLER DATE"),
        ('"amber" amber “amber”', "QUOTED COLOUR QUOTED"),
        ('5" nail 6"', "NAME NAME NAME"),
        ('"" * - NEAR NOT', "FILLER FILLER FILLER NAME NAME"),
        ("100% cotton", "NAME NAME"),
        ("60 % teal,orange", "COLOUR COLOUR COLOUR"),
        ("black and white cat", "COLOUR COLOUR COLOUR NAME"),
        ("june 2019 june 9999", "DATE NAME NAME"),
    ],
)
def test_kinds_of_words(text, kinds):
    assert [word.kind for word in parse_search(text)[0]] == [Kind[name] for name in kinds.split()]


@pytest.mark.parametrize(
    ("text", "start", "end"),
    [
        ("2020", "2020-01-01", "2021-01-01"),
        ("2019-02", "2019-02-01", "2019-03-01"),
        ("December 2019", "2019-12-01", "2020-01-01"),
        ("2019-06-30", "2019-06-30", "2019-07-01"),
    ],
)
def test_periods(text, start, end):
    ((word,),) = parse_search(text)
    assert word.period == (datetime.fromisoformat(start), datetime.fromisoformat(end))


@pytest.mark.parametrize(
    "text",
    [
        "60% dark blue, 20% orange",
        "teal 60 % and orange 20%",
        "teal & orange",
        "60 per cent teal",
        "Black and White",
        "b&w",
        "blue with a hint of purple",
        "#e07020 1f5fa8",
        "forest",
    ],
)
def test_colours_alone_are_what_the_colour_parser_makes_of_them(text):
    assert brief(interpreter(text).without_model()) == [([], parse_colours(text))]


def test_a_colour_that_is_also_a_name():
    amber, forest, blue = map(parse_colours, ("amber", "forest", "blue"))
    assert brief(interpreter("amber").without_model()) == [([], amber), (["amber"], None)]
    assert brief(interpreter('"amber"').without_model()) == [(["amber"], None)]
    assert (["sky"], blue) in brief(interpreter("sky blue").without_model())
    assert brief(interpreter("forest walk").without_model()) == [
        (["forest", "walk"], None),
        (["walk"], forest),
    ]


@pytest.mark.parametrize("text", ["80% red 40% blue", "120% red car"])
def test_wrong_shares_are_named(text):
    with pytest.raises(ColourError, match="more than 100%"):
        interpreter(text).without_model()


def test_what_the_model_is_given():
    def given_to_model(text):
        found = interpreter(text).with_model()
        return [(each.subject, [term.phrase for term in each.terms]) for each in found]

    assert given_to_model("a red elephant zoo") == [
        ("a red elephant zoo", ["zoo"]),
        ("a red elephant zoo", []),
    ]
    assert given_to_model('60% red bus in 2019 "Cornwall"') == [("red bus", ["2019", "cornwall"])]
    assert given_to_model("dog IMG_2031") == [("dog", ["img 2031"])]
    for text in ("IMG_2031", "DSC0042", "my dog.jpg", "dark red", "2019", 'dog "nobody"'):
        assert given_to_model(text) == [], text


def test_slips():
    for slip, word in {"tael": "teal", "grean": "green", "yelow": "yellow", "carr": "car"}.items():
        assert word in corrections(slip)
    for other, word in {"beach": "peach", "rome": "rose", "tin": "tan"}.items():
        assert word not in corrections(other)


@given(
    st.lists(
        st.sampled_from(
            [*['"', ",", "%", "*", "-", "#", "5", "a"], " ", " or ", "red", "car", "2019"]
        )
    )
)
def test_any_text_is_understood_or_refused(parts):
    with suppress(HuemapError, ColourError):
        for words in parse_search("".join(parts)):
            interpretations = Interpreter(words, lambda _: True, Field.ANY).without_model()
            assert all(each.terms or each.colours for each in interpretations)
