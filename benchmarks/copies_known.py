"""The true copies among the public photos, by file name; model-labelled from side-by-side views.

Most are Corel photos that `scenes` holds cropped, or two crops of one photo within `scenes`.
"""

from pathlib import Path

_GROUPS = """
    1_26_s=9_10_s a804050=art1708 a714064=art1583 cdmc123=cdmc976 144000=bea24
    174052=land81 a212018=art1754 102087=fie27 118052=arnat59 cdmc948=cdmc977 174003=land704
    bost176=bost321 140032=a140032 174051=land80 102065=land494 bost136=boston286
    102066=fie28=land493 a212017=art1352 102053=land500 102022=land507 land353=land388
    a487092=art1751 a212026=art1357=art1756 102033=land505 102052=land501 bost171=bost318
    art1617=art1720 102025=gre600 bost181=bost291 bost184=bost332 art641=art654 bost168=bost315
    bost147=bost329 a806016=art1618 174050=fie23 bost292=bost293 art643=art656
    130088=530 918=924 935=981 dresses-orange-012=dresses-pink-012
    dresses-yellow-003=dresses-yellow-004
"""
# A whole class of `wang` is in `corel` too.
_BEACHES = [f"1{number:02}=3840{number:02}=n3840{number:02}" for number in range(100)]
_GROUP_OF = {name: group for group in _GROUPS.split() + _BEACHES for name in group.split("=")}


def is_known_copy(first: Path, second: Path) -> bool:
    return first.stem in _GROUP_OF and _GROUP_OF[first.stem] == _GROUP_OF.get(second.stem)
