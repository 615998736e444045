"""The first search of a new installation, whose kernels are not compiled yet.

python benchmarks/first_search.py DATA
"""

import os
import sys
from pathlib import Path

from product import HUEMAP, daemon_in, report, run, scratch_folder, seconds_of


def first_search(folder: Path, *query: str | Path) -> None:
    with scratch_folder() as scratch, daemon_in(scratch / "home"):
        os.environ["NUMBA_CACHE_DIR"] = str(scratch / "kernels")
        adding = seconds_of(lambda: run(HUEMAP, "add", folder))
        adding += seconds_of(lambda: run(HUEMAP, "wait", "--searchable"))
        searching = seconds_of(lambda: run(HUEMAP, *query))
    report(f"{len(os.listdir(folder)):,} photos, from the first command to searchable, s", adding)
    report(f"    then `huemap {query[0]}`, s", searching, at_most=1)


if __name__ == "__main__":
    for name in ("camera", "wang"):
        photos = Path(sys.argv[1], name).resolve()
        first_search(photos, "search", "teal")
        first_search(photos, "similar", min(photos.iterdir()))
