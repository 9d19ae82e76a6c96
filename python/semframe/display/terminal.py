from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

# `parse` needs only `printable`, and starts sooner without rich.
if TYPE_CHECKING:
    from rich.console import Console

_CONTROLS = dict.fromkeys([*range(0x20), *range(0x7F, 0xA0), 0x2028, 0x2029], " ")


def printable(text: str) -> str:
    """Spaces for control characters, with which a text could otherwise steer the terminal."""
    return text if text.isprintable() else text.translate(_CONTROLS)


def console() -> "Console":
    """Prints users' text as text, and wraps nothing that goes to a file or pipe."""
    from rich.console import Console

    output = Console(markup=False, highlight=False, emoji=False)
    if not output.is_terminal:
        output.width = 10_000
    return output


def print_table(
    title: str, headers: Sequence[str], rows: Iterable[Sequence[object]], text_columns: int = 1
) -> None:
    """The first `text_columns` are aligned left, and the rest, which hold numbers, right."""
    from rich import box
    from rich.table import Table

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for number, header in enumerate(headers):
        table.add_column(
            header, justify="left" if number < text_columns else "right", overflow="fold"
        )
    for row in rows:
        table.add_row(*(printable(str(cell)) for cell in row))
    output = console()
    output.print(title, style="bold")
    output.print(table)
    output.print()


def percent(share: float) -> str:
    return f"{100 * share:.1f}"
