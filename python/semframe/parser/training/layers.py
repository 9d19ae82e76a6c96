"""A transformer in PyTorch. The Rust engine computes the same from the same named weights."""

from itertools import accumulate, chain

import torch
from torch import Tensor, nn
from torch.nn import functional

# A score whose odds are exactly 0.
NEVER = -1e4


class Linear(nn.Linear):
    """With a `rank`, its matrix stays as it is, and an adapter beside it learns."""

    def __init__(self, inputs: int, outputs: int, rank: int = 0) -> None:
        super().__init__(inputs, outputs)
        self.rank = rank
        if rank:
            self.weight.requires_grad_(False)
            self.down = nn.Parameter(torch.randn(rank, inputs) / (3 * inputs) ** 0.5)
            self.up = nn.Parameter(torch.zeros(outputs, rank))

    def forward(self, input: Tensor) -> Tensor:
        output = super().forward(input)
        return torch.addmm(output, input @ self.down.T, self.up.T) if self.rank else output


class Dropout(nn.Dropout):
    """Draws a byte for each unit, which on a CPU is six times as fast as PyTorch's way."""

    def forward(self, input: Tensor) -> Tensor:
        if not (self.training and (least := round(256 * self.p))):
            return input
        draws = input.new_empty(input.numel() // 8, dtype=torch.int64).random_(-(2**63), None)
        kept = draws.view(torch.uint8).view_as(input).ge_(least).to(input.dtype)
        return input * kept.mul_(256 / (256 - least))


class Layer(nn.Module):
    def __init__(self, width: int, inner: int, epsilon: float, rank: int, dropout: float) -> None:
        super().__init__()
        self.attend, self.mix = Linear(width, 3 * width, rank), Linear(width, width, rank)
        self.widen, self.narrow = Linear(width, inner, rank), Linear(inner, width, rank)
        self.mix_norm, self.narrow_norm = nn.LayerNorm(width, epsilon), nn.LayerNorm(width, epsilon)
        self.dropout = Dropout(dropout)

    def forward(self, states: Tensor, hiding: Tensor, heads: int) -> Tensor:
        # On short sentences and a CPU, PyTorch's own attention takes two to three times as long.
        parts = self.attend(states).view(len(hiding), hiding.shape[-1], 3, heads, -1)
        queries, keys, values = parts.permute(2, 0, 3, 1, 4).contiguous().unbind()
        logits = torch.add(hiding, queries @ keys.mT, alpha=keys.shape[-1] ** -0.5)
        mixed = (logits.softmax(3) @ values).transpose(1, 2).reshape(states.shape)
        states = self.mix_norm(states + self.dropout(self.mix(mixed)))
        inner = functional.gelu(self.widen(states))
        output: Tensor = self.narrow_norm(states + self.dropout(self.narrow(inner)))
        return output


class Stack(nn.Module):
    """A norm and then layers, from sentences x positions x width to one row for each position."""

    def __init__(
        self,
        width: int,
        inner: int,
        *,
        layers: int,
        heads: int,
        epsilon: float,
        dropout: float,
        rank: int = 0,
        frozen: int = 0,
    ) -> None:
        super().__init__()
        self.heads, self.norm, self.dropout = (
            heads,
            nn.LayerNorm(width, epsilon),
            Dropout(dropout),
        )
        self.layers = nn.ModuleList(
            Layer(width, inner, epsilon, rank, dropout)
            if number >= frozen
            else Layer(width, inner, epsilon, 0, 0).requires_grad_(False)
            for number in range(layers)
        )
        self.norm.requires_grad_(not frozen)

    def forward(self, inputs: Tensor, visible: Tensor) -> Tensor:
        if torch.is_autocast_enabled(inputs.device.type):
            inputs = inputs.bfloat16()
        states: Tensor = self.dropout(self.norm(inputs.flatten(0, 1)))
        hiding = (NEVER * ~visible[:, None, None]).to(inputs.dtype)
        for layer in self.layers:
            states = layer(states, hiding, self.heads)
        return states


class SharedTable(nn.Module):
    """Each row is `start`'s plus the vectors of its family, so relatives learn from each other."""

    start: Tensor
    members: Tensor
    firsts: Tensor

    def __init__(self, families: list[list[int]], width: int) -> None:
        super().__init__()
        members = list(chain.from_iterable(families))
        self.shared = nn.Parameter(torch.zeros(max(members, default=0) + 1, width))
        self.register_buffer("start", 0.02 * torch.randn(len(families), width))
        self.register_buffer("members", torch.tensor(members, dtype=torch.int64))
        self.register_buffer("firsts", torch.tensor([0, *accumulate(map(len, families))]))

    def forward(self) -> Tensor:
        return self.start + functional.embedding_bag(
            self.members, self.shared, self.firsts, mode="sum", include_last_offset=True
        )
