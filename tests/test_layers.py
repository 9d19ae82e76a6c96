"""Imports run one way. Those inside functions are for start-up time, and count too."""

import ast
from pathlib import Path

import semframe

LAYERS = [
    {"errors", "defaults", "annotation", "prf", "progress"},
    {"files", "parallel", "_native"},
    {"cache", "cluster", "kernels"},
    {"formats"},
    {"encoder", "vectors", "scoring"},
    {"labelling"},
    {"frames", "parser", "verbs"},
    {"display", "loading"},
    {"cli", "spacy_pipe"},
]
HEIGHTS = {name: height for height, names in enumerate(LAYERS) for name in names}


def test_no_module_imports_from_its_own_layer_or_above():
    root, upward = Path(semframe.__file__).parent, set()
    for path in root.rglob("*.py"):
        own = path.relative_to(root).parts[0].removesuffix(".py")
        for node in ast.walk(ast.parse(path.read_text())):
            if (
                own in HEIGHTS
                and isinstance(node, ast.ImportFrom)
                and node.module.startswith("semframe")
            ):
                names = node.module.split(".")[1:2] or [alias.name for alias in node.names]
                upward |= {
                    (own, name)
                    for name in names
                    if name != own and HEIGHTS.get(name, len(LAYERS) - 2) >= HEIGHTS[own]
                }
    # Jupyter asks a Sentence to draw itself.
    assert upward == {("annotation", "display")}
