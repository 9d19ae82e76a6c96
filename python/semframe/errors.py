"""The one error that semframe raises for input that it cannot use."""

import difflib
from collections.abc import Iterable, Sequence


class InputError(ValueError):
    """A file, option or array cannot be used. The message is one line and names the cause."""


def unknown(kind: str, name: str, known: Iterable[str]) -> InputError:
    """The error for a name that is not among `known`, with the nearest ones."""
    by_lower_case = {candidate.lower(): candidate for candidate in known}
    nearest = difflib.get_close_matches(name.lower(), by_lower_case, n=3, cutoff=0.3)
    hint = f"; the nearest are {', '.join(by_lower_case[near] for near in nearest)}"
    return InputError(f"unknown {kind} {name!r}{hint if nearest else ''}")


def chosen(
    kind: str, names: str | Iterable[str], known: Sequence[str], usual: Sequence[str] = ()
) -> list[str]:
    """The distinct `names`, all of them `known`. "all" stands for the `usual` ones, or for each.

    A string may hold several names, with commas between.
    """
    found: list[str] = []
    for name in names.split(",") if isinstance(names, str) else names:
        name = name.strip().lower()
        if name == "all":
            found += usual or known
        elif name in known:
            found.append(name)
        elif name:
            raise unknown(kind, name, [*known, "all"])
    return list(dict.fromkeys(found))
