"""T5-small with the calls that frame-semantic-transformer makes: 5 beams, in batches of 8.

The model is not fine-tuned, so each batch is made to generate as many tokens as the longest of
its right answers has. Those are taken from semframe's labels. Loading is not timed.
"""

import time

import torch
from transformers import AutoTokenizer, T5ForConditionalGeneration

from semframe import Sentence
from semframe.parser.lexicon import Lexicon

NAME, BEAMS, BATCH = "google-t5/t5-small", 5, 8


def seconds_for(sentences: list[Sentence], lexicon: Lexicon) -> float:
    tokenizer = AutoTokenizer.from_pretrained(NAME)
    model = T5ForConditionalGeneration.from_pretrained(NAME).eval()
    start = time.perf_counter()
    for calls in _calls(sentences, lexicon):
        calls.sort(key=lambda call: len(call[1]))  # Spares the peer most of its padding.
        for first in range(0, len(calls), BATCH):
            prompts, answers = map(list, zip(*calls[first : first + BATCH], strict=True))
            length = max(map(len, tokenizer(answers).input_ids))
            with torch.inference_mode():
                model.generate(
                    **tokenizer(prompts, padding=True, return_tensors="pt"),
                    num_beams=BEAMS,
                    min_new_tokens=length,
                    max_new_tokens=length,
                )
    return time.perf_counter() - start


def _calls(sentences: list[Sentence], lexicon: Lexicon) -> list[list[tuple[str, str]]]:
    """The prompts and answers of the three stages."""
    targets, frames, elements = [], [], []
    for sentence in sentences:
        text = sentence.text
        targets.append((f"TRIGGER: {text}", text + " *" * len(sentence.frames)))
        for frame in sentence.frames:
            marked = f"{text[: frame.target[0][0]]}* {text[frame.target[0][0] :]}"
            units = lexicon.units_of_lemma.get(frame.lemma, ())
            candidates = " ".join(lexicon.names[lexicon.unit_frames[unit]] for unit in units)
            frames.append((f"FRAME {candidates} : {marked}", frame.name))
            found = " | ".join(f"{own.name} = {own.text}" for own in frame.elements)
            roles = " ".join(lexicon.frames[frame.name])
            elements.append((f"ARGS {frame.name} | {roles} : {marked}", found))
    return [targets, frames, elements]
