"""Scoring any system's output against gold annotations."""
