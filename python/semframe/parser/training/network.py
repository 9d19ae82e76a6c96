"""The parser's network in PyTorch."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from semframe.encoder.pretrained import Pretrained
from semframe.encoder.subwords import Indices, Pieces, Subwords
from semframe.formats.model_file import Arrays
from semframe.parser import scores
from semframe.parser.lexicon import HINTS, REACH, Lexicon
from semframe.parser.scores import FARTHEST, JOINED, PAIR, QUERY
from semframe.parser.training import inventory
from semframe.parser.training.layers import NEVER, Dropout, Linear, SharedTable, Stack
from semframe.parser.training.spans import Factors

_HIDDEN = 384


class Padded(NamedTuple):
    """Sentences in rows. `firsts`, `hints` and `sentences` have an entry for each word."""

    ids: Any
    visible: Any
    firsts: Any
    hints: Any
    sentences: Any
    starts: Any
    longest: int

    @classmethod
    def of(cls, pieces: Pieces, hints: Indices, starts: Indices) -> "Padded":
        lengths, words = np.diff(pieces.starts), np.diff(starts)
        visible = np.arange(lengths.max()) < lengths[:, None]
        ids = np.zeros(visible.shape, np.int64)
        ids[visible] = pieces.ids
        firsts = np.flatnonzero(visible)[pieces.firsts]
        sentences = np.repeat(np.arange(len(words)), words)
        return cls(ids, visible, firsts, hints, sentences, starts, int(words.max()))


class Encoder(nn.Module):
    pieces: Tensor

    def __init__(self, pretrained: Pretrained, rank: int, frozen: int, dropout: float) -> None:
        super().__init__()
        weights = {
            name.removeprefix("encoder."): torch.tensor(array)
            for name, array in pretrained.weights.items()
        }
        self.register_buffer("pieces", weights.pop("pieces"), persistent=False)
        self.positions = nn.Parameter(weights["positions"], requires_grad=False)
        self.segment = nn.Parameter(weights["segment"], requires_grad=not frozen)
        inner, width = weights["stack.layers.0.widen.weight"].shape
        self.stack = Stack(
            width, inner, **pretrained.shape, rank=rank, frozen=frozen, dropout=dropout
        )
        self.load_state_dict(weights, strict=False)

    def forward(self, padded: Padded) -> Tensor:
        inputs = self.pieces[padded.ids] + self.positions[: padded.ids.shape[1]] + self.segment
        states: Tensor = self.stack(inputs, padded.visible)
        return states.index_select(0, padded.firsts)


class Network(nn.Module):
    """`shape` has the `rank`, `frozen`, `width` and `layers` of a `ParserRecipe`."""

    role_starts: Tensor

    def __init__(
        self,
        pretrained: Pretrained,
        lexicon: Lexicon,
        shape: Mapping[str, int],
        parents: Mapping[str, list[str]],
        dropout: float,
    ) -> None:
        super().__init__()
        self.pretrained, self.lexicon, self.shape = pretrained, lexicon, dict(shape)
        self.subwords = Subwords(pretrained.tokenizer)
        self.encoder = Encoder(pretrained, shape["rank"], shape["frozen"], dropout)
        states, width = len(self.encoder.segment), shape["width"]
        self.dropout = Dropout(dropout)
        self.hidden, self.outputs = Linear(states, _HIDDEN), Linear(_HIDDEN, scores.MEANING.stop)
        self.hints = nn.Parameter(torch.zeros(HINTS, _HIDDEN))
        self.context = Linear(states, 3 * width)
        self.places = nn.Parameter(0.2 * torch.randn(JOINED + 1, width))
        self.finder = Stack(width, 2 * width, **scores.finder_shape(shape), dropout=dropout)
        self.edges = Linear(width, 3 * QUERY + 2 * PAIR)
        frames = inventory.families(lexicon.names, parents)
        self.meanings = SharedTable(frames, scores.MEANING.stop - scores.MEANING.start)
        self.frames = SharedTable(frames, width)
        self.roles = SharedTable(inventory.families(inventory.role_names(lexicon), parents), QUERY)
        self.priors = nn.Parameter(torch.zeros(len(lexicon.lemmas)))
        # Added for exemplars, whose senses and habits are not those of running text.
        self.exemplar = nn.Parameter(torch.zeros(_HIDDEN + width))
        self.register_buffer("role_starts", torch.tensor(lexicon.role_starts))
        self.most_roles = max(1, *map(len, lexicon.frames.values()))

    def read(self, padded: Padded, is_exemplar: Tensor | None = None) -> tuple[Tensor, Tensor]:
        """Each word's outputs and context. `is_exemplar` has an entry for each word."""
        states = self.dropout(self.encoder(padded))
        hidden = self.hidden(states) + functional.embedding(padded.hints, self.hints)
        context = self.context(states)
        if is_exemplar is not None:
            shift = is_exemplar[:, None] * self.exemplar
            hidden = hidden + shift[:, :_HIDDEN]
            context = context + functional.pad(shift[:, _HIDDEN:], (0, 2 * self.shape["width"]))
        return self.outputs(self.dropout(hidden.relu())).float(), context

    def factors(self, context: Tensor, padded: Padded, targets: scores.Targets) -> Factors:
        sentences = padded.sentences[targets.words]
        rows = padded.starts[sentences, None] + torch.arange(padded.longest, device=context.device)
        visible, distances = (
            rows < padded.starts[sentences + 1, None],
            rows - targets.words[:, None],
        )
        is_joined = functional.pad(targets.joins, (1, 1)).gather(1, distances.clamp(0, REACH + 1))
        places = torch.where(is_joined, JOINED, distances.clamp(-FARTHEST, FARTHEST) + FARTHEST)
        width = self.shape["width"]
        gates, shifts = context.index_select(0, targets.words)[:, None, width:].chunk(2, dim=2)
        inputs = _rows(context[:, :width], rows * visible) * (1 + gates) + shifts
        inputs = inputs + _rows(self.frames(), targets.frames[:, None]) + _rows(self.places, places)
        edges = self.edges(self.finder(inputs, visible)).float().unflatten(0, rows.shape)

        with torch.autocast(context.device.type, enabled=False):
            roles = self.role_starts[targets.frames, None] + torch.arange(
                self.most_roles, device=context.device
            )
            exists = roles < self.role_starts[targets.frames + 1, None]
            queries = _rows(functional.pad(self.roles(), (0, 0, 0, 1)), roles * exists)
            *keys, firsts, lasts = edges.split([QUERY] * 3 + [PAIR] * 2, dim=2)
            opens, closes, inside = (queries @ own.transpose(1, 2) for own in keys)
            inside = scores.INSIDE * (inside / scores.INSIDE).tanh() * visible[:, None]
            so_far, is_void = inside.cumsum(2), ~(exists[:, :, None] & visible[:, None])
            return Factors(
                (opens + inside - so_far + scores.OPENING).masked_fill(is_void, NEVER),
                (closes + so_far).masked_fill(is_void, NEVER),
                firsts @ lasts.transpose(1, 2),
            )

    def trained(self) -> Arrays:
        """As `semframe.encoder.trained` describes it."""
        tables = {name: getattr(self, name)() for name in scores.TABLES}
        own = {
            name: parameter
            for name, parameter in self.named_parameters()
            if parameter.requires_grad and name.partition(".")[0] not in tables
        }
        return {
            name: array.detach().cpu().numpy() - self.pretrained.weights.get(name, 0)
            for name, array in (own | tables).items()
        }

    @torch.no_grad()
    def start_from(self, trained: Arrays, lexicon: Lexicon) -> None:
        """Takes over another parser's weights, and its rows for the names that both have."""
        for name, parameter in self.named_parameters():
            if name in trained and name != "priors":
                parameter.copy_(torch.tensor(trained[name] + self.pretrained.weights.get(name, 0)))

        def names(own: Lexicon) -> tuple[list[Any], ...]:
            units = list(
                zip(own.lemmas, (own.names[frame] for frame in own.unit_frames), strict=True)
            )
            return own.names, own.names, inventory.role_names(own), units

        tables = (self.meanings.start, self.frames.start, self.roles.start, self.priors)
        for table, name, ours, theirs in zip(
            tables, (*scores.TABLES, "priors"), names(self.lexicon), names(lexicon), strict=True
        ):
            rows = {own: row for row, own in enumerate(theirs)}
            shared = [row for row, own in enumerate(ours) if own in rows]
            found = trained[name][[rows[ours[row]] for row in shared]]
            table[shared] = torch.tensor(found, device=table.device)


def _rows(table: Tensor, numbers: Tensor) -> Tensor:
    """`table[numbers]`, with a far quicker gradient."""
    return table.index_select(0, numbers.flatten()).view(*numbers.shape, -1)


def on_device(value: Any, device: torch.device) -> Any:
    """Turns the arrays in nested named tuples into tensors."""
    if isinstance(value, np.ndarray):
        return torch.from_numpy(value).to(device, non_blocking=True)
    if isinstance(value, tuple):
        return type(value)(*(on_device(own, device) for own in value))
    return value
