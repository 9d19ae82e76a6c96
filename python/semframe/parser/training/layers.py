"""A transformer in PyTorch. The Rust engine computes the same from the same named weights."""

from itertools import accumulate, chain

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.attention import SDPBackend, sdpa_kernel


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


class Layer(nn.Module):
    def __init__(self, width: int, inner: int, epsilon: float, rank: int, dropout: float) -> None:
        super().__init__()
        self.attend, self.mix = Linear(width, 3 * width, rank), Linear(width, width, rank)
        self.widen, self.narrow = Linear(width, inner, rank), Linear(inner, width, rank)
        self.mix_norm, self.narrow_norm = nn.LayerNorm(width, epsilon), nn.LayerNorm(width, epsilon)
        self.dropout = nn.Dropout(dropout)

    def forward(self, states: Tensor, visible: Tensor, heads: int) -> Tensor:
        sentences, length = visible.shape
        parts = self.attend(states).view(sentences, length, 3, heads, -1).permute(2, 0, 3, 1, 4)
        queries, keys, values = parts.unbind()
        mixed = functional.scaled_dot_product_attention(
            queries, keys, values, visible[:, None, None]
        )
        mixed = mixed.transpose(1, 2).reshape(states.shape)
        states = self.mix_norm(states + self.dropout(self.mix(mixed)))
        inner = functional.gelu(self.widen(states), approximate="tanh")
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
        rank: int,
        dropout: float,
    ) -> None:
        super().__init__()
        self.heads, self.norm, self.dropout = (
            heads,
            nn.LayerNorm(width, epsilon),
            nn.Dropout(dropout),
        )
        self.layers = nn.ModuleList(
            Layer(width, inner, epsilon, rank, dropout) for _ in range(layers)
        )

    def forward(self, inputs: Tensor, visible: Tensor) -> Tensor:
        states: Tensor = self.dropout(self.norm(inputs.flatten(0, 1)))
        # On short sentences flash attention is slower, and cuDNN's plans anew for each shape.
        with sdpa_kernel([SDPBackend.EFFICIENT_ATTENTION, SDPBackend.MATH]):
            for layer in self.layers:
                states = layer(states, visible, self.heads)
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
