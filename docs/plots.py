"""Draws the plots of `figures.md` from its own tables: `python docs/plots.py`."""

import itertools
from pathlib import Path

from matplotlib import pyplot
from matplotlib.axes import Axes

DOCS = Path(__file__).parent
QUERIES = "FAISS flat", "`similar`", "`search HEX`", "`search NAME`"
TRAININGS = 1, 3, 4  # the table's rows

Table = dict[str, list[str]]


def table_headed(first_cell: str) -> Table:
    """Each row's other cells by its first, the heading's too."""
    lines = (DOCS / "figures.md").read_text().replace("**", "").splitlines()
    start = next(at for at, line in enumerate(lines) if line.startswith(f"| {first_cell} |"))
    rows = [line for line in itertools.takewhile(str.strip, lines[start:]) if "---" not in line]
    cells = ([cell.strip() for cell in row.split("|")[1:-1]] for row in rows)
    return {first: rest for first, *rest in cells}


def numbers(cells: list[str]) -> list[float]:
    return [float(cell.replace(",", "")) for cell in cells]


def queries(axes: Axes) -> None:
    table = table_headed("Query")
    sizes = table["Query"][:3]
    for name in QUERIES:
        axes.plot(sizes, numbers(table[name][:3]), "o-", label=name.strip("`"))
    axes.set(xlabel="photos", ylabel="ms a query")


def tree_search(axes: Axes) -> None:
    rows = list(table_headed("Training").items())[1:]
    for name, cells in (rows[at] for at in TRAININGS):
        axes.plot(range(2, 8), numbers(cells[:6]), "o-", label=name)
    axes.set(xlabel="level", ylabel="tree-search quality, %")


def copies(axes: Axes) -> None:
    table = table_headed("Edit")
    methods = table.pop("Edit")
    for shift, column in ((-0.28, 0), (0, 2), (0.28, 3)):
        shares = numbers([cells[column] for cells in table.values()])
        axes.barh([at + shift for at in range(len(table))], shares, 0.28, label=methods[column])
    axes.set_yticks(range(len(table)), list(table))
    axes.set(xlabel="originals that come first, %", ylim=(len(table), -1), xlim=(0, 135))
    axes.set_xticks(range(0, 101, 20))


if __name__ == "__main__":
    pyplot.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "huemap"})
    for draw, height in ((queries, 3.2), (tree_search, 3.2), (copies, 5)):
        figure, axes = pyplot.subplots(figsize=(7, height), layout="constrained")
        draw(axes)
        axes.legend(frameon=False)
        axes.spines[["top", "right"]].set_visible(False)
        figure.savefig(DOCS / "plots" / f"{draw.__name__}.svg", metadata={"Date": None})
