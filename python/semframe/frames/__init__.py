"""Tóth's frame recogniser, an Elman network for each frame, and the paper's experiment."""

from semframe.frames.experiment import run_frames
from semframe.frames.model import FrameModel
from semframe.frames.recognizer import Recipe
from semframe.frames.results import Experiment, Result
from semframe.frames.settings import Settings
from semframe.frames.training import train_frames

__all__ = ["Experiment", "FrameModel", "Recipe", "Result", "Settings", "run_frames", "train_frames"]
