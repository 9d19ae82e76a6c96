"""Training the parser. It needs PyTorch, from the `train` extra."""
