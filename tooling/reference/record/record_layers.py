"""layers.json: outputs of PyTorch's layers, with their first and second derivatives."""

import torch
from torch.nn import functional as F

from formula import flat, make, spec
from torch_layers import attention, channels_first, convolution

GROUPS = ["cases"]


def case(name, layer, options, inputs, shapes, forward):
    inputs = [each if isinstance(each, dict) else spec(each, 1 + i, scale=2, offset=0.5) for i, each in enumerate(inputs)]
    weights = {key: spec(shape, 10 + i, scale=0.7) for i, (key, shape) in enumerate(shapes.items())}
    xs = [make(each) for each in inputs]
    w = {key: make(each).requires_grad_() for key, each in weights.items()}
    output = forward(w, xs[0].requires_grad_(), *xs[1:])
    leaves = {"input": xs[0], **w}
    score = (output * make(spec(output.shape, 99))).sum()
    first = torch.autograd.grad(score, list(leaves.values()), create_graph=True)
    penalty = first[0].square().sum() + score
    second = torch.autograd.grad(penalty, list(leaves.values()))
    expected = dict(
        shape=list(output.shape),
        output=flat(output),
        gradients=dict(zip(leaves, map(flat, first))),
        penaltyGradients=dict(zip(leaves, map(flat, second))),
    )
    return "cases", dict(name=name, layer=layer, options=options, inputs=inputs, weights=weights, expected=expected)


def attention_cases():
    packed = dict(qkv_kernel=[4, 12], output_kernel=[4, 4])
    biased = dict(**packed, qkv_bias=[12], output_bias=[4])
    cross = dict(query_kernel=[4, 4], query_bias=[4], key_value_kernel=[3, 8], key_value_bias=[8], output_kernel=[4, 4], output_bias=[4])
    x, mask, layer = [2, 4, 4], spec([2, 4], 4, classes=2), "MultiHeadAttention"
    assert make(mask)[:, 0].all() and not make(mask).all(), "every query needs a key, and some key must be padding"
    yield case("self-attention", layer, dict(numHeads=1, useBias=False), [x], packed, lambda w, x: attention(x, None, None, w, 1, False))
    yield case("causal", layer, dict(numHeads=2, causal=True), [x], biased, lambda w, x: attention(x, None, None, w, 2, True))
    yield case("causal with padding", layer, dict(numHeads=2, causal=True), [x, mask], biased, lambda w, x, m: attention(x, None, m, w, 2, True))
    yield case("memory with padding", layer, dict(numHeads=2), [[2, 3, 4], [2, 4, 3], mask], cross, lambda w, x, y, m: attention(x, y, m, w, 2, False))


def norm_cases():
    def affine(*shape):
        return dict(gamma=shape, beta=shape)

    def batch_norm(w, x):
        return F.batch_norm(x, None, None, w.get("gamma"), w.get("beta"), True, eps=1e-3)

    layer = "LayerNormalization"
    yield case("last axis", layer, {}, [[2, 3, 4]], affine(4), lambda w, x: F.layer_norm(x, [4], *w.values(), 1e-3))
    yield case("two axes", layer, dict(axis=[1, 2]), [[2, 3, 4]], affine(3, 4), lambda w, x: F.layer_norm(x, [3, 4], *w.values(), 1e-3))
    yield case("middle axis", layer, dict(axis=1), [[2, 3, 2, 2]], affine(3), lambda w, x: F.layer_norm(x.movedim(1, -1), [3], *w.values(), 1e-3).movedim(-1, 1))
    yield case("no scale", layer, dict(scale=False), [[3, 4]], dict(beta=[4]), lambda w, x: F.layer_norm(x, [4], eps=1e-3) + w["beta"])
    yield case("last axis", "RmsNormalization", {}, [[2, 3, 4]], dict(gamma=[4]), lambda w, x: F.rms_norm(x, [4], w["gamma"], 1e-6))
    for groups, shape in [(2, [2, 2, 2, 6]), (1, [3, 4]), (2, [2, 2, 1, 3, 2])]:
        yield case(f"rank {len(shape)}", "GroupNormalization", dict(groups=groups), [shape], affine(shape[-1]), lambda w, x: channels_first(F.group_norm, x, groups, *w.values()))
    for shape in [[5, 3], [2, 3, 3], [2, 2, 2, 3], [2, 2, 1, 2, 3]]:
        yield case(f"rank {len(shape)}", "BatchNormalization", {}, [shape], affine(3), lambda w, x: channels_first(lambda y: batch_norm(w, y), x))
    yield case("channels first, no weights", "BatchNormalization", dict(axis=1, scale=False, center=False), [[2, 3, 2, 2]], {}, batch_norm)


def other_cases():
    def causal(w, x):
        return convolution(F.conv1d, F.pad(x, [0, 0, 4, 0]), *w.values(), dilation=2)

    def depthwise(w, x):
        return convolution(F.conv2d, x, w["depthwise_kernel"].reshape(2, 2, 1, 4), w["bias"], dilation=[2, 3], groups=2)

    yield case("gelu", "Dense", dict(units=3, activation="gelu"), [[2, 3, 4]], dict(kernel=[4, 3], bias=[3]), lambda w, x: F.gelu(x @ w["kernel"] + w["bias"]))
    yield case("a short sequence", "PositionEmbedding", dict(maxLength=5), [[2, 3, 2]], dict(embeddings=[5, 2]), lambda w, x: x + w["embeddings"][:3])
    yield case("causal and dilated", "Conv1D", dict(filters=3, kernelSize=3, padding="causal", dilationRate=2), [[2, 6, 2]], dict(kernel=[3, 2, 3], bias=[3]), causal)
    yield case("dilated", "Conv2D", dict(filters=2, kernelSize=2, dilationRate=2), [[1, 4, 4, 2]], dict(kernel=[2, 2, 2, 2], bias=[2]), lambda w, x: convolution(F.conv2d, x, *w.values(), dilation=2))
    yield case("dilated", "DepthwiseConv2D", dict(kernelSize=2, depthMultiplier=2, dilationRate=[2, 3]), [[1, 4, 5, 2]], dict(depthwise_kernel=[2, 2, 2, 2], bias=[4]), depthwise)
    yield case("strided", "Conv3DTranspose", dict(filters=1, kernelSize=2, strides=2), [[1, 2, 1, 2, 3]], dict(kernel=[2, 2, 2, 1, 3], bias=[1]), lambda w, x: convolution(F.conv_transpose3d, x, *w.values(), stride=2))


def hand_picked():
    yield from attention_cases()
    yield from norm_cases()
    yield from other_cases()
