"""The same training in PyTorch, with its fused optimiser and batches cut beforehand."""

import torch


def trainer(x, y, classes, mix, epochs, batch_size):
    torch.set_num_threads(1)
    batches = list(zip(*(torch.from_numpy(own).split(batch_size) for own in (x, y)), strict=True))

    def train():
        direct = torch.nn.Linear(x.shape[1], classes, bias=False)
        deep = torch.nn.Sequential(
            torch.nn.Linear(x.shape[1], 30), torch.nn.Tanh(), torch.nn.Linear(30, classes)
        )
        weights = [*direct.parameters(), *(deep.parameters() if mix else ())]
        optimizer = torch.optim.SGD(weights, lr=0.1, weight_decay=2e-4, fused=True)
        for inputs, truths in batches * epochs:
            optimizer.zero_grad()
            scores = torch.lerp(direct(inputs), deep(inputs), mix) if mix else direct(inputs)
            torch.nn.functional.cross_entropy(scores, truths).backward()
            optimizer.step()

    return train
