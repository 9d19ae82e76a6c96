from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from semframe import files
from semframe.defaults import BUILT_IN
from semframe.encoder.tuned import MODEL_FILE, locate
from semframe.errors import InputError
from semframe.files import StrPath
from semframe.formats import model_file
from semframe.labelling import Model

if TYPE_CHECKING:
    from semframe.parser import Parser

# Only the kind that is opened is imported: the parser starts without SciPy.
_CLASSES = {"frames": "FrameModel", "parser": "Parser", "verbs": "VerbModel"}


def load_model(
    path: StrPath = "small", *, encoder: StrPath | None = None, offline: bool = False
) -> Model:
    """Opens the built-in parser "small" or "base", a saved model, or an exported folder.

    Args:
        encoder: The folder of the model's pretrained encoder, if it has one. By default that is
            downloaded from the Hugging Face hub on first use.
        offline: Raise an error with instructions instead of downloading.
    """
    file, beside = locate(path)
    settings, arrays = model_file.read(
        file, lambda kind: _class_of(kind).VERSION if kind in _CLASSES else 0
    )
    try:
        model = _class_of(settings["kind"]).from_file_contents(settings, arrays)
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        raise InputError(f"{path} is damaged: its parts do not fit together ({error})") from error
    model.encoder, model.offline = Path(encoder) if encoder else beside, offline
    return model


def load_parser(path: StrPath = "small", *, offline: bool = False) -> "Parser":
    """As `load_model`, for the all-frames parsers alone."""
    from semframe.parser import Parser

    if not isinstance(model := load_model(path, offline=offline), Parser):
        raise InputError(f"{path} is a model of {model.KIND}, and not a parser")
    return model


def is_model(name: str) -> bool:
    """Whether it is for `load_model`, and not the name or the folder of an encoder."""
    is_file = Path(name).is_file() or name.endswith(".model")
    return name in BUILT_IN or is_file or Path(name, MODEL_FILE).is_file()


def version_of(model: str) -> str | None:
    """None for a built-in model, which is known by its answers."""
    is_path = model not in BUILT_IN and Path(model).exists()
    return files.fingerprint(files.files_in(Path(model))) if is_path else None


def reopen(model: str, encoder: Path | None, offline: bool, version: str | None) -> Model:
    """For a worker, which must have the `version` that the run started with."""
    if not (model in BUILT_IN or Path(model).exists()):
        raise InputError(f"a worker cannot see {model}; put it on storage that all share")
    loaded = load_model(model, encoder=encoder, offline=offline)
    if files.portable(version_of(model)) != files.portable(version):
        raise InputError(f"a worker has another {model} than this run started with")
    return loaded


def _class_of(kind: str) -> type[Model]:
    found: type[Model] = getattr(import_module(f"semframe.{kind}.model"), _CLASSES[kind])
    return found
