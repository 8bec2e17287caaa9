"""sparse.json: each step's loss, and the last table, while SparseAdam trains an embedding and Adam the layer after it."""

import torch
from torch.nn import functional as F

from formula import flat, make, spec

GROUPS = ["cases"]
STEPS = 12


def hand_picked():
    given = dict(table=spec([20, 3], 1), kernel=spec([3, 1], 2), tokens=spec([STEPS, 4], 3, classes=16), targets=spec([STEPS, 4], 4))
    table, kernel = (make(given[name]).requires_grad_() for name in ["table", "kernel"])
    optimizers = [torch.optim.SparseAdam([table], lr=0.1), torch.optim.Adam([kernel], lr=0.1)]
    losses = []
    for tokens, targets in zip(make(given["tokens"]), make(given["targets"])):
        loss = F.mse_loss((F.embedding(tokens, table, sparse=True) @ kernel)[:, 0], targets)
        loss.backward()
        for optimizer in optimizers:
            optimizer.step()
            optimizer.zero_grad()
        losses += flat(loss)
    yield "cases", dict(name="rare tokens", **given, expected=dict(losses=losses, table=flat(table)))
