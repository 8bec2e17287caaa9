"""outputs.json: each step's losses while PyTorch trains a model with two inputs and two weighted outputs."""

import torch
from torch.nn import functional as F

from formula import flat, make, spec

GROUPS = ["cases"]
ROWS, STEPS = 8, 12
SHAPES = dict(hidden=[5, 6], kind=[6, 3], price=[6, 1])
LOSS_WEIGHTS = dict(kind=1, price=0.3)


def case(name, sample_weights, class_weights=None):
    kernels = {layer: spec(shape, 10 + i, scale=0.7) for i, (layer, shape) in enumerate(SHAPES.items())}
    data = dict(
        photo=spec([3 * ROWS, 3], 1), facts=spec([3 * ROWS, 2], 2), kind=spec([3 * ROWS], 3, classes=3), price=spec([3 * ROWS], 4, scale=3)
    )
    layers = {layer: (make(kernel).requires_grad_(), torch.zeros(kernel["shape"][1], dtype=torch.float64, requires_grad=True)) for layer, kernel in kernels.items()}
    optimizer = torch.optim.Adam([tensor for pair in layers.values() for tensor in pair], lr=0.05)
    by_class = torch.tensor(class_weights or [1, 1, 1], dtype=torch.float64)
    expected = dict(loss=[], kind=[], price=[])

    def dense(layer, x):
        return x @ layers[layer][0] + layers[layer][1]

    for step in range(STEPS):
        rows = slice(step % 3 * ROWS, (step % 3 + 1) * ROWS)
        batch = {key: make(description)[rows] for key, description in data.items()}
        w = {key: make(sample_weights[key])[rows] if key in sample_weights else torch.ones(ROWS) for key in LOSS_WEIGHTS}
        hidden = dense("hidden", torch.cat([batch["photo"], batch["facts"]], 1)).tanh()
        kinds = F.cross_entropy(dense("kind", hidden), batch["kind"], by_class, reduction="none")
        prices = F.huber_loss(dense("price", hidden)[:, 0], batch["price"], reduction="none")
        losses = dict(kind=(w["kind"] * kinds).sum() / (w["kind"] * by_class[batch["kind"]]).sum(), price=(w["price"] * prices).sum() / w["price"].sum())
        losses["loss"] = sum(LOSS_WEIGHTS[key] * losses[key] for key in LOSS_WEIGHTS)
        optimizer.zero_grad()
        losses["loss"].backward()
        optimizer.step()
        for key, loss in losses.items():
            expected[key] += flat(loss)
    given = dict(kernels=kernels, data=data, sampleWeights=sample_weights, classWeights=class_weights, lossWeights=LOSS_WEIGHTS)
    return "cases", dict(name=name, **given, expected=expected)


def hand_picked():
    shared, mask = spec([3 * ROWS], 5, scale=1, offset=1.1), spec([3 * ROWS], 6, classes=2)
    yield case("plain", {})
    yield case("one weight for each sample", dict(kind=shared, price=shared))
    yield case("class weights, and prices that are missing", dict(price=mask), [1, 4, 0.5])
