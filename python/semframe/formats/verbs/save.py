"""Saving tagged instances in the format that a path's name asks for."""

from collections.abc import Sequence
from pathlib import Path

from semframe import files
from semframe.errors import InputError
from semframe.formats import jsonl, spreadsheet
from semframe.formats.verbs.instance import Instance
from semframe.formats.verbs.task15 import write_clusters

_COLUMNS = ["id", "lemma", "pattern", "score", "left", "kwic", "right"]


def check_output(path: Path, inputs: list[Path | None]) -> None:
    if path.suffix.lower() in (".csv", ".jsonl"):
        files.check_output(path, inputs)
    elif path.suffix and not path.is_dir():
        raise InputError(f"{path}: name a .csv or .jsonl file, or a folder for .clust files")
    else:
        for existing in [*path.glob("*.clust"), path / "verb.clust"]:
            files.check_output(existing, inputs)


def write(path: Path, instances: Sequence[Instance]) -> None:
    suffix = path.suffix.lower()
    if suffix not in (".csv", ".jsonl"):
        clusters: dict[str, dict[str, str]] = {}
        for instance in instances:
            if instance.id is None:
                raise InputError(".clust files need lines with ids; save as .csv or .jsonl")
            if instance.id in clusters.get(instance.verb, ()):
                raise InputError(f"several lines have the id {instance.id}; save as .csv or .jsonl")
            clusters.setdefault(instance.verb, {})[instance.id] = instance.answers[0]
        write_clusters(path, clusters)
        return
    with files.writing_text(path, for_spreadsheet=suffix == ".csv") as file:
        if suffix == ".jsonl":
            file.writelines(jsonl.to_line(instance.alone()) for instance in instances)
            return
        write_row = spreadsheet.row_writer(file)
        meta = spreadsheet.meta_names(own.sentence for own in instances)
        write_row(spreadsheet.header(_COLUMNS, meta))
        for own in instances:
            cells = [own.id, own.verb, own.frame.name, own.frame.score, *map(str.strip, own.parts)]
            write_row(cells + spreadsheet.meta_cells(own.sentence, meta))
