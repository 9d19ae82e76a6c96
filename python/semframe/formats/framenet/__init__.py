"""FrameNet's releases 1.5 and 1.7, by the Berkeley FrameNet project."""

from semframe.formats.framenet.annotations import Annotations
from semframe.formats.framenet.locate import load_framenet
from semframe.formats.framenet.release import FrameNet

__all__ = ["Annotations", "FrameNet", "load_framenet"]
