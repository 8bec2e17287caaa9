"""architectures.json: twenty PyTorch training steps of a small transformer and a small U-Net."""

import math

import torch
from torch.nn import functional as F

from formula import flat, make, spec
from record_losses import cross_entropy, dice
from torch_layers import attention, channels_first, convolution

GROUPS = ["cases"]
STEPS, BATCHES = 20, 4


class Weights:
    """Makes each weight when the model first asks for it, and remembers its description."""

    def __init__(self):
        self.specs, self.values = {}, {}

    def of(self, layer, **shapes):
        for key, shape in shapes.items():
            name = f"{layer}/{key}"
            if name not in self.specs:
                scale = round(math.prod(shape[:-1]) ** -0.5, 3) if key.endswith("kernel") else 0.2
                self.specs[name] = spec(shape, len(self.specs) + 1, scale=scale, offset=int(key == "gamma"))
                self.values[name] = make(self.specs[name]).requires_grad_()
        return {key: self.values[f"{layer}/{key}"] for key in shapes}


def transformer(weights, tokens, vocabulary=11, width=16, heads=2, blocks=2):
    def norm(name, x):
        return F.layer_norm(x, [width], *weights.of(name, gamma=[width], beta=[width]).values(), 1e-5)

    def dense(name, x, units):
        w = weights.of(name, kernel=[x.shape[-1], units], bias=[units])
        return x @ w["kernel"] + w["bias"]

    x = weights.of("tokens", embeddings=[vocabulary, width])["embeddings"][tokens]
    x = x + weights.of("positions", embeddings=[tokens.shape[1], width])["embeddings"]
    for i in range(blocks):
        shapes = dict(qkv_kernel=[width, 3 * width], qkv_bias=[3 * width], output_kernel=[width, width], output_bias=[width])
        x = x + attention(norm(f"attention_norm{i}", x), None, None, weights.of(f"attention{i}", **shapes), heads, True)
        x = x + dense(f"contract{i}", F.gelu(dense(f"expand{i}", norm(f"mlp_norm{i}", x), 4 * width)), width)
    return dense("head", norm("final_norm", x), vocabulary)


def unet(weights, images, classes=3):
    def block(name, x, filters, groups=None):
        kernel = weights.of(name, kernel=[3, 3, x.shape[-1], filters])["kernel"]
        x = convolution(F.conv2d, x, kernel, None, padding=1)
        affine = weights.of(f"{name}_norm", gamma=[filters], beta=[filters]).values()
        if groups:
            return channels_first(F.group_norm, x, groups, *affine).relu()
        return channels_first(F.batch_norm, x, None, None, *affine, True, eps=1e-3).relu()

    skip = block("down", images, 4)
    bottom = block("bottom", channels_first(F.max_pool2d, skip, 2), 8, groups=2)
    up = convolution(F.conv_transpose2d, bottom, *weights.of("up", kernel=[2, 2, 4, 8], bias=[4]).values(), stride=2)
    merged = block("merge", torch.cat([up, skip], -1), 4, groups=2)
    return convolution(F.conv2d, merged, *weights.of("head", kernel=[1, 1, 4, classes], bias=[classes]).values())


def case(name, model, loss, batches, optimizer):
    weights = Weights()
    data = [(make(batch["x"]), make(batch["y"])) for batch in batches]
    model(weights, data[0][0])
    update = getattr(torch.optim, optimizer["type"])(weights.values.values(), optimizer["lr"], weight_decay=optimizer["weightDecay"])
    losses = []
    for step in range(STEPS):
        x, y = data[step % BATCHES]
        update.zero_grad()
        value = loss(model(weights, x), y)
        value.backward()
        update.step()
        losses += flat(value)
    return "cases", dict(name=name, optimizer=optimizer, weights=weights.specs, batches=batches, expected=dict(losses=losses))


def hand_picked():
    text = [dict(x=spec([4, 8], 100 + i, classes=11), y=spec([4, 8], 200 + i, classes=11)) for i in range(BATCHES)]
    yield case("transformer", transformer, cross_entropy, text, dict(type="AdamW", lr=0.01, weightDecay=0.1))
    # With one seed for both, a pixel's class follows from its brightness.
    pictures = [dict(x=spec([2, 8, 8, 1], 100 + i), y=spec([2, 8, 8], 100 + i, classes=3)) for i in range(BATCHES)]
    yield case("unet", unet, lambda x, y: dice(x, y) + cross_entropy(x, y), pictures, dict(type="Adam", lr=0.01, weightDecay=0))
