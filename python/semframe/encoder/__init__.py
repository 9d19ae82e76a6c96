"""Pretrained sentence encoders, which the parser and the verb classifier share."""
