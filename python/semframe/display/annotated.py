"""Labelled text for the terminal. Brackets and stars carry the meaning, and colour only helps."""

from semframe.annotation import Sentence
from semframe.display.marks import Mark, colour_number, lines_of, title
from semframe.display.terminal import printable

_COLOURS = ("32", "33", "34", "35", "36", "31")
_TARGET, _NAME, _FAINT = "1;4", "1", "2"


def render(sentence: Sentence, *, colour: bool) -> str:
    """The text, then a line for each frame, as in `Buying 0.98  [Buyer She] *bought* it`."""
    text = printable(sentence.text)

    def styled(words: str, style: str) -> str:
        return f"\x1b[{style}m{words}\x1b[0m" if colour and style and words else words

    def draw(mark: Mark, style: str = "") -> str:
        pieces = []
        for part in mark.parts(text):
            if isinstance(part, str):
                pieces.append(styled(part, style))
            elif part.name is None:
                pieces += [styled("*", _NAME), draw(part, _TARGET), styled("*", _NAME)]
            else:
                own = _COLOURS[colour_number(part.name, len(_COLOURS))]
                pieces += [
                    styled(f"[{printable(part.name)} ", f"1;{own}"),
                    draw(part, own),
                    styled("]", f"1;{own}"),
                ]
        return "".join(pieces)

    frames, lines = sentence.frames or (), [text]
    names = [printable(title(frame)) for frame in frames]
    width = max(map(len, names), default=0)
    for frame, name in zip(frames, names, strict=True):
        score = "    " if frame.score is None else f"{frame.score:.2f}"
        heading = f"{styled(name.ljust(width), _NAME)} {styled(score, _FAINT)}"
        for line in lines_of(frame, text):
            before, after = "… " * (line.span[0] > 0), " …" * (line.span[1] < len(text))
            lines.append(f"  {heading}  {before}{draw(line)}{after}")
            heading = " " * (width + 5)
    return "\n".join(lines) + "\n\n"
