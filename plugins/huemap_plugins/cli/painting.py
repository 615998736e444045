"""Painting in the terminal."""


def paint_dots(grid: list[list[str]], width: int, height: int) -> None:
    """Paint a grid of colours, stretched to so many dots. Its last row may be short.

    A half block holds two square dots, one above the other, so `height` must be even.
    """
    from rich.console import Console
    from rich.text import Text

    rows = [grid[dot * len(grid) // height] for dot in range(height)]
    columns = [dot * len(grid[0]) // width for dot in range(width)]
    painting = Text()
    for upper, lower in zip(rows[::2], rows[1::2], strict=True):
        for column in columns:
            if column < len(upper):
                below = lower[column] if column < len(lower) else "default"
                painting.append("▀", f"{upper[column]} on {below}")
        painting.append("\n")
    # Many terminals that show 24-bit colour do not say so, and 16 or 256 colours turn a map grey.
    Console(color_system="truecolor" if Console().color_system else None).print(painting, end="")
