"""What all models that label text share: sentences, tokens, batches and their file."""

from semframe.labelling.model import Model

__all__ = ["Model"]
