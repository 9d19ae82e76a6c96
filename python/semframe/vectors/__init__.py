"""Word vectors: counted from a corpus, and the representations made of them."""
