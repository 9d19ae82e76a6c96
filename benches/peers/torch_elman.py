"""The same training in PyTorch at its fastest: its built-in RNN, and inputs gathered beforehand.

The built-in has tanh units where ours are logistic. A Python loop over words is slower, and so
are sparse tensors at this density.
"""

import scipy.sparse
import torch


def trainer(table, sentences, targets, steps):
    torch.set_num_threads(1)
    vectors = [table[sentence] for sentence in sentences]
    if scipy.sparse.issparse(table):
        vectors = [own.toarray() for own in vectors]
    pairs = [
        (torch.from_numpy(x), torch.from_numpy(y)) for x, y in zip(vectors, targets, strict=True)
    ]

    def train():
        recurrent = torch.nn.RNN(table.shape[1], 25)
        output = torch.nn.Linear(25, targets[0].shape[1])
        weights = [*recurrent.parameters(), *output.parameters()]
        optimizer = torch.optim.SGD(weights, lr=0.1, momentum=0.9, fused=True)
        context = torch.full((1, 25), 0.5)
        for step in range(steps):
            x, y = pairs[step % len(pairs)]
            optimizer.zero_grad()
            logits = output(recurrent(x, context)[0])
            torch.nn.functional.binary_cross_entropy_with_logits(
                logits, y, reduction="sum"
            ).backward()
            torch.nn.utils.clip_grad_norm_(weights, 1.0, foreach=True)
            optimizer.step()

    return train
