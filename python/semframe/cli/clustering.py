import logging
from pathlib import Path
from typing import Annotated

from typer import Argument

from semframe.cli import inputs, options
from semframe.cli.options import option

logger = logging.getLogger(__name__)


def cluster(
    data: Annotated[list[Path], Argument(help=options.VERB_DATA)],
    vectors: options.VectorsPath = None,
    corpus: options.VectorCorpus = None,
    groups: Annotated[
        int | None, option("Make this many groups.  [default: 1 to 12, as suits]", "N", min=1)
    ] = None,
    top: Annotated[int, option("Lines to show for each group.", "N", min=0)] = 5,
    output: Annotated[
        Path | None,
        option(
            "Save the lines, tagged by group: x.csv, x.jsonl, or a folder of .clust files.",
            "PATH",
            "-o",
            "--output",
        ),
    ] = None,
    as_json: options.Json = False,
    input_format: options.VerbFormat = None,
    columns: options.Columns = None,
    encoding: options.Encoding = None,
    framenet: options.FrameNetPath = None,
    offline: options.Offline = False,
    threads: options.Threads = None,
) -> None:
    """Group a verb's untagged concordance lines, and show each group's most typical ones.

    \b
    Example:
      semframe cluster answer.csv --vectors glove.txt
      semframe cluster answer.csv --groups 8 -o grouped.csv
    """
    from semframe.display.verbs import print_groups
    from semframe.formats import jsonl
    from semframe.formats.verbs import save
    from semframe.verbs import cluster_verbs
    from semframe.verbs.contexts import tokens_of
    from semframe.verbs.splits import left_out_text

    if output:
        save.check_output(output, [*data, vectors, *(corpus or ())])
    lines = inputs.verb_data(data, input_format, encoding, columns)
    if lines.left_out:
        logger.warning(left_out_text(lines.left_out))
    sources = inputs.sources(vectors, corpus, framenet, offline, encoding, threads)
    table, _ = sources.dense(
        tokens_of(instance) for own in lines.verbs.values() for instance in own
    )
    found = cluster_verbs(lines, table, groups=groups, threads=threads)
    tagged = [instance for own in found.values() for group in own for instance in group]
    if output:
        save.write(output, tagged)
    if as_json:
        results = [
            {
                "verb": verb,
                "group": number,
                "lines": [jsonl.to_record(own.alone()) for own in group],
            }
            for verb, own in found.items()
            for number, group in enumerate(own, 1)
        ]
        options.print_json({"results": results})
    else:
        print_groups(found, top)
