"""Verbs in context, tagged with their patterns or not.

Each instance is a `Frame` of a partial `Sentence`: its lemma is the verb, its name the pattern.
"""

from semframe.formats.verbs.data import FORMATS, VerbData, read_verb_data
from semframe.formats.verbs.instance import Instance, verb_name

__all__ = ["FORMATS", "Instance", "VerbData", "read_verb_data", "verb_name"]
