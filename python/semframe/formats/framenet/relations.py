"""Which frames and elements build on which."""

from collections import defaultdict

from semframe.formats.framenet import markup

# The relations along which an element keeps its meaning.
_KINDS = ("Inheritance", "Using", "Perspective_on", "Causative_of", "Inchoative_of")


def parents(content: bytes, name: str) -> dict[str, list[str]]:
    """From frRelation.xml, the parents of each "Frame" and each "Frame.Element"."""
    found = defaultdict(list)
    for kind in markup.root_of(content, name):
        for relation in kind if kind.get("name") in _KINDS else ():
            child, parent = relation.get("subFrameName", ""), relation.get("superFrameName", "")
            found[child].append(parent)
            for own in relation:
                found[f"{child}.{own.get('subFEName')}"].append(
                    f"{parent}.{own.get('superFEName')}"
                )
    return dict(found)
