"""The command line: parse the options, call the library, print.

Commands import the library inside their bodies, so that `--help` answers at once.
"""

from semframe.cli import stopping


def main() -> None:
    with stopping.on_signals():
        # Only now, so that Ctrl-C is quiet during the imports too.
        from semframe.cli.commands import run

        run()
