"""A trained parser, and its file."""

import shutil
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self

from semframe import files
from semframe.annotation import Sentence
from semframe.encoder import pretrained
from semframe.encoder.pretrained import Origin, Pretrained
from semframe.encoder.tuned import ENCODER_FOLDER, MODEL_FILE, PARSER_VERSION, compiled
from semframe.errors import InputError
from semframe.files import StrPath
from semframe.formats import model_file
from semframe.formats.model_file import Arrays
from semframe.kernels import Tokenizer
from semframe.labelling import Model
from semframe.parser.decoding import Decoder
from semframe.parser.lexicon import Lexicon
from semframe.parser.words import ParserTokenizer


@dataclass(eq=False, repr=False)
class Parser(Model):
    """Finds targets, frames and elements. It holds only what was trained, and not its encoder.

    Attributes:
        weights: As `semframe.encoder.trained` packs them.
        finds_targets: False if it had no fully annotated sentences to learn that from.
    """

    KIND, VERSION = "parser", PARSER_VERSION

    lexicon: Lexicon
    origin: Origin
    shape: dict[str, int]
    weights: Arrays
    finds_targets: bool
    tokenizer: Tokenizer = field(default=ParserTokenizer(), kw_only=True)

    def __repr__(self) -> str:
        return f"<Parser of {len(self.lexicon.names):,} frame(s), on {self.origin.name}>"

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_decoder"}

    @cached_property
    def checksum(self) -> str:
        return model_file.checksum("", self.weights)

    def pretrained(self) -> Pretrained:
        return pretrained.read(self.origin, self.encoder, offline=self.offline)

    @cached_property
    def _decoder(self) -> Decoder:
        from semframe.parser.engine import Engine

        weights = compiled(self.origin, self.weights, self.encoder, self.offline)
        engine = Engine(weights, self.shape, self.lexicon)
        return Decoder(engine, self.lexicon, self.language, self.finds_targets)

    def _label(self, records: list[Sentence], given: str | None) -> list[Sentence]:
        if given == "frames":
            names = {frame.name for record in records for frame in record.frames or ()}
            for name in names - self.lexicon.frames.keys():
                self._warn_once(f"The model has no frame {name}, so that gets no elements.")
        return self._decoder.label(records, given, self.threads)

    def export(self, folder: StrPath) -> None:
        """Writes the model and its encoder to a new folder, which needs no network to open."""
        folder = Path(folder).resolve()
        if folder.exists() and (folder.is_file() or any(folder.iterdir())):
            raise InputError(f"{folder} exists; name a new or empty folder")
        self.pretrained()  # Refuses the wrong encoder.
        source = Path(self.encoder or self.origin.folder(offline=self.offline))
        folder.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=files.PARTIAL, dir=folder.parent) as partial:
            whole = Path(partial, "whole")
            (whole / ENCODER_FOLDER).mkdir(parents=True)
            for name in pretrained.FILES:
                shutil.copyfile(source / name, whole / ENCODER_FOLDER / name)
            self.save(whole / MODEL_FILE)
            with suppress(FileNotFoundError):
                folder.rmdir()
            whole.rename(folder)

    def _file_contents(self) -> tuple[dict[str, Any], Arrays]:
        settings = {
            "encoder": asdict(self.origin),
            "shape": self.shape,
            "language": self.language,
            "finds_targets": self.finds_targets,
            "lexicon": asdict(self.lexicon),
        }
        return settings, self.weights

    @classmethod
    def from_file_contents(cls, settings: dict[str, Any], arrays: Arrays) -> Self:
        return cls(
            Lexicon(**settings["lexicon"]),
            Origin(**settings["encoder"]),
            settings["shape"],
            arrays,
            settings["finds_targets"],
            language=settings["language"],
        )
