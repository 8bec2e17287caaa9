"""Tensors that a fixture describes in a few numbers, and that any language can make again."""

import math

import torch


def spec(shape, seed, **options):
    """Describe uniform numbers within `scale` of `offset`, or with `classes` whole numbers from 0."""
    return dict(shape=list(shape), seed=seed, **options)


def make(description):
    shape, state, uniform = description["shape"], description["seed"], []
    for _ in range(math.prod(shape) + 3):
        state = state * 48271 % 2147483647
        uniform.append(state / 2147483647)
    values = torch.tensor(uniform[3:], dtype=torch.float64).reshape(shape)
    if "classes" in description:
        return (values * description["classes"]).long()
    return (2 * values - 1) * description.get("scale", 1) + description.get("offset", 0)


def flat(tensor):
    return [float(f"{value:.7g}") for value in tensor.detach().flatten().tolist()]
