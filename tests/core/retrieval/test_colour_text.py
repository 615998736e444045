import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from huemap_core.retrieval.colour_text import ColourError, parse_colours
from huemap_core.retrieval.colour_words import swatches


@pytest.mark.parametrize(
    ("plain", "typed"),
    [
        ("grey", " GRAY "),
        ("sky blue", "Sky-Blue"),
        ("dark blue", "darkblue"),
        ("robins egg blue", "robin’s egg blue"),
        ("#e07020", "E07020"),
        ("#e07020", '"#e07020"'),
        ("#ff8800", "#f80"),
        ("colourful", "Colorful"),
        ("black and white", "B&W"),
        ("black and white", "black-and-white"),
        ("black and white", "grayscale"),
        ("60% teal 20% orange", "60 % Teal, 20 % Orange"),
        ("60% teal 20% orange", "60%teal and 20.0%orange"),
        ("60% teal 20% orange", "teal 60% orange 20%"),
        ("60% teal 20% orange", "teal 60 percent; 20% orange"),
        ("50% red", "25% red 25% red"),
        ("red, blue", "red and blue,"),
    ],
)
def test_text_is_read_as_people_type_it(plain, typed):
    assert parse_colours(typed) == parse_colours(plain)


@pytest.mark.parametrize(
    ("text", "shares"),
    [
        ("blue green", [None]),
        ("blue, green", [None, None]),
        ("black and white", [None]),
        ("red, black and white", [None, None, None]),
        ("50% black and 50% white", [0.5, 0.5]),
        ("30% pale dark teal orange", [0.3, None]),
        ("10% red 20% green 70% 123456", [0.1, 0.2, 0.7]),
        ("dark, red", [None, None]),
    ],
)
def test_where_one_colour_ends(text, shares):
    assert [colour.share for colour in parse_colours(text).colours] == shares


def test_every_survey_name_is_one_colour():
    assert len(swatches()) > 900
    assert [name for name in swatches() if len(parse_colours(name).colours) != 1] == []


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("", "name a colour"),
        ("dark zzzzzz", "unknown colour 'zzzzzz'"),
        ("#12345", "not a hex colour"),
        ("60 teal", "60% teal"),
        ("70% red 40% blue", "110%"),
        ("-5% red", "negative"),
        ("20%", "has no colour"),
        ("20% 30% red", "has no colour"),
        ("20% sepia", "takes no share"),
        ("red, green, blue, teal, pink, grey", "up to 5"),
        ("red " * 10_000, "longer than"),
    ],
    ids=lambda value: value[:20],
)
def test_other_text_is_refused_with_the_reason(text, reason):
    with pytest.raises(ColourError, match=reason):
        parse_colours(text)


PIECES = ["dark", "pale", "red", "teal", "sepia", "and", "#", "abc", "5", "%", ".", "-", ",", " "]


@settings(max_examples=300)
@given(st.text() | st.lists(st.sampled_from(PIECES)).map("".join))
def test_any_text_gives_a_query_or_one_printable_line(text):
    try:
        assert 1 <= len(parse_colours(text).colours) <= 5
    except ColourError as error:
        assert str(error).isprintable()
