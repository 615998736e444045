"""The eight ways to turn and mirror a picture, numbered as in EXIF, and how they combine."""

UPRIGHT = 1

# Where each orientation moves the point (1, 2), with x to the right and y downwards.
_IMAGES = {
    1: (1, 2),
    2: (-1, 2),
    3: (-1, -2),
    4: (1, -2),
    5: (2, 1),
    6: (-2, 1),
    7: (-2, -1),
    8: (2, -1),
}


def combine_turns(first: int, second: int) -> int:
    """Return the one turn that does what these two do in a row."""
    point = _IMAGES[first]
    moved = tuple(point[abs(axis) - 1] * (1 if axis > 0 else -1) for axis in _IMAGES[second])
    return next(turn for turn, image in _IMAGES.items() if image == moved)


def turn_between(made: int, wanted: int) -> int:
    """Return the turn that must follow the one already `made`, to end up at the one `wanted`."""
    return next(turn for turn in _IMAGES if combine_turns(made, turn) == wanted)
