"""The parser for all frames: one pass of an encoder, then small heads for each target."""

from typing import TYPE_CHECKING

from semframe.errors import InputError
from semframe.parser.model import Parser
from semframe.parser.recipe import ParserRecipe

if TYPE_CHECKING:
    from semframe.parser.training.job import train_parser

__all__ = ["Parser", "ParserRecipe", "train_parser"]


def __getattr__(name: str) -> object:
    if name != "train_parser":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    try:
        from semframe.parser.training.job import train_parser
    except ModuleNotFoundError as error:
        raise InputError(
            f'training a parser needs {error.name}: pip install "semframe[train]"'
        ) from error
    return train_parser
