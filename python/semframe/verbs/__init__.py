"""Feng, Xu and Yu's classifier of verbs' patterns, a better one, baselines and the experiment."""

from semframe.verbs.clustering import cluster_verbs
from semframe.verbs.experiment import run_verbs
from semframe.verbs.model import VerbModel
from semframe.verbs.results import Experiment
from semframe.verbs.settings import Settings
from semframe.verbs.training import train_verbs

__all__ = ["Experiment", "Settings", "VerbModel", "cluster_verbs", "run_verbs", "train_verbs"]
