"""Layers without a time axis of their own, one at a time."""

from .describe import L, call, chain, graph, one, weighted, x

SEQUENCE, IMAGE, VOLUME = x(2, 7, 4), x(2, 5, 6, 4), x(2, 3, 4, 5, 2)
FIRST = "channelsFirst"
ACTIVATIONS = """elu selu relu relu6 linear sigmoid hardSigmoid softplus softsign tanh softmax logSoftmax gelu gelu_new mish
    swish silu hardSwish hardSilu hardSigmoidV3 leakyRelu exponential""".split()


def activations():
    wide = x(3, 4, 5, scale=7)
    for name in ACTIVATIONS:
        yield one(L("activation", activation=name), wide)
    for options in [{"maxValue": 6}, {"maxValue": 2.5}, {"negativeSlope": 0.2}, {"threshold": 1.5}]:
        yield one(L("reLU", **options), wide)
    yield one(L("reLU", maxValue=4, negativeSlope=0.3, threshold=1), wide)
    yield one(L("elu", alpha=0.4), wide)
    yield one(L("leakyReLU", alpha=0.1), wide)
    yield one(L("thresholdedReLU", theta=2), wide)
    for axis in [-1, 1, [1, 2]]:
        yield one(L("softmax", axis=axis), wide)
    yield one(L("prelu", sharedAxes=[1, 2]), IMAGE)
    yield weighted(L("prelu"), "alpha", SEQUENCE)


def convolutions():
    for kind, source, size, steps in [
        ("conv1d", SEQUENCE, 2, 2),
        ("conv2d", IMAGE, [2, 3], [2, 1]),
        ("conv3d", VOLUME, [2, 1, 2], [1, 2, 2]),
        ("conv2dTranspose", IMAGE, [2, 3], [3, 2]),
        ("conv3dTranspose", VOLUME, [2, 1, 3], [1, 2, 2]),
    ]:
        base = L(kind, filters=4, kernelSize=size)
        yield one({**base, "strides": steps, "padding": "same", "activation": "tanh"}, source)
        yield one({**base, "dilationRate": 2, "useBias": False}, source)
        yield one({**base, "dataFormat": FIRST, "strides": steps}, source)
        yield one({**base, "groups": 2, "dilationRate": 2, "padding": "same"}, source)
        yield weighted(base, "kernel bias", source)
        if "Transpose" in kind:
            for padding in ["valid", "same"]:
                yield one({**base, "kernelSize": 3, "strides": 2, "outputPadding": 1, "padding": padding}, source)
    yield one(L("conv2dTranspose", filters=2, kernelSize=[4, 1], strides=3, outputPadding=[0, 2], padding="same"), IMAGE)
    yield one(L("conv2d", filters=8, kernelSize=3, groups=4, strides=2, padding="same"), IMAGE)
    yield one(L("conv1d", filters=2, kernelSize=3, padding="causal", dilationRate=2), SEQUENCE)
    yield one(L("conv1d", filters=2, kernelSize=3, padding="causal", strides=2), SEQUENCE)
    for base, weights in [
        (L("depthwiseConv2d", kernelSize=[2, 3]), "depthwise bias"),
        (L("separableConv2d", kernelSize=[2, 3], filters=3), "depthwise pointwise bias"),
    ]:
        yield one({**base, "strides": 2, "padding": "same", "depthMultiplier": 2, "activation": "tanh"}, IMAGE)
        yield one({**base, "dilationRate": 2, "useBias": False}, IMAGE)
        yield one({**base, "dataFormat": FIRST}, IMAGE)
        yield weighted(base, weights, IMAGE)
    yield weighted(L("depthwiseConv2d", kernelSize=2), "kernel", IMAGE, activity=False)


def poolings():
    for kind in ["average", "max"]:
        for rank, source in [(1, SEQUENCE), (2, IMAGE), (3, VOLUME)]:
            # On PyTorch, Keras's average repeats the edge where the padding is uneven. Its other backends leave padding out.
            yield one(L(f"{kind}Pooling{rank}d", poolSize=3, strides=2 if kind == "max" else 1, padding="same"), source)
            yield one(L(f"{kind}Pooling{rank}d", poolSize=2, dataFormat=FIRST), source)
            if rank < 3:
                for options in [{}, {"keepdims": True}, {"dataFormat": FIRST}]:
                    yield one(L(f"global{kind.title()}Pooling{rank}d", **options), source)


def normalizations():
    yield one(L("batchNormalization", momentum=0.6, epsilon=0.1), IMAGE)
    yield one(L("batchNormalization", axis=1, center=False), IMAGE)
    yield one(L("batchNormalization", axis=[3], scale=False), IMAGE)
    yield one(L("batchNormalization", trainable=False), SEQUENCE)
    yield one(L("batchNormalization"), VOLUME)
    yield weighted(L("batchNormalization"), "gamma beta", x(4, 3))
    yield weighted(L("batchNormalization"), "movingMean movingVariance", x(4, 3), kinds=["Initializer"])
    yield one(L("layerNormalization", axis=[1, 3], epsilon=0.1, center=False), IMAGE)
    yield one(L("layerNormalization", axis=[1, 2], scale=False), SEQUENCE)
    yield weighted(L("layerNormalization"), "gamma beta", SEQUENCE)
    yield one(L("GroupNormalization", groups=2, epsilon=0.1), IMAGE)
    yield one(L("RmsNormalization", epsilon=0.1), SEQUENCE)
    yield one(L("Normalization", axis=[1, 2]), SEQUENCE)
    yield one(L("Normalization", mean=[1, 2, 3, 4], variance=[4, 3, 2, 1], invert=True), IMAGE)
    yield one(L("Normalization", axis=None, mean=2, variance=9), x(2, 3))


def images():
    for interpolation in ["nearest", "bilinear"]:
        yield one(L("upSampling2d", size=[2, 3], interpolation=interpolation, halfPixelCenters=True), IMAGE)
        yield one(L("resizing", height=7, width=5, interpolation=interpolation), IMAGE)
    yield one(L("upSampling2d", size=3, dataFormat=FIRST), IMAGE)
    yield one(L("resizing", height=2, width=4, cropToAspectRatio=True, dataFormat=FIRST), IMAGE)
    yield one(L("centerCrop", height=2, width=5), IMAGE)
    yield one(L("centerCrop", height=8, width=3, dataFormat=FIRST), IMAGE)
    yield one(L("cropping2D", cropping=[[1, 0], [2, 1]]), IMAGE)
    yield one(L("cropping2D", cropping=1, dataFormat=FIRST), IMAGE)
    yield one(L("zeroPadding2d", padding=[[1, 0], [2, 1]]), IMAGE)
    yield one(L("zeroPadding2d", padding=[1, 2], dataFormat=FIRST), IMAGE)
    yield one(L("rescaling", scale=0.5, offset=-1), IMAGE)
    yield one(L("rescaling", scale=[1, 2, 3, 4]), IMAGE)


def others():
    yield one(L("dense", units=3, activation="relu", useBias=False), IMAGE)
    yield weighted(L("dense", units=3), "kernel bias", x(4, 2))
    for kind, options in [("unitNorm", {"axis": 1}), ("nonNeg", {}), ("minMaxNorm", dict(minValue=1, maxValue=2, rate=0.5))]:
        case = one(L("dense", units=3, kernelConstraint=L(f"constraints.{kind}", **options)), x(4, 2))
        yield {**case, "name": f"dense with {kind}"}
    yield weighted(L("embedding", inputDim=6, outputDim=3), "embeddings", x(2, 4, classes=5))
    yield one(L("embedding", inputDim=6, outputDim=3, inputShape=[4], dtype="int32"), x(2, 4, classes=5))
    yield one(L("flatten", dataFormat=FIRST), IMAGE)
    yield one(L("flatten"), x(2, 3))
    yield one(L("permute", dims=[3, 1, 2]), IMAGE)
    yield one(L("repeatVector", n=3), x(2, 3))
    yield chain("a dense layer after a reshape to -1", IMAGE, L("reshape", targetShape=[3, -1]), L("dense", units=2))
    for mode, shape in [("oneHot", [4, 1]), ("oneHot", [2, 3]), ("multiHot", [2, 5]), ("count", [2, 5])]:
        yield one(L("categoryEncoding", numTokens=4, outputMode=mode), x(*shape, classes=3))
    for kind in ["add", "average", "multiply", "maximum", "minimum"]:
        yield one(L(kind), x(2, 3, 4), x(2, 1, 4), x(2, 4))
    yield one(L("concatenate", axis=1), x(2, 3, 4), x(2, 1, 4))
    yield one(L("dot", axes=-1, normalize=True), x(2, 4), x(2, 4))
    yield one(L("dot", axes=[1, 2]), x(2, 3, 4), x(2, 5, 3))
    yield one(L("dot", axes=[2, 1]), x(2, 3, 4), x(2, 4))
    yield one(L("dot", axes=[1, 2]), x(2, 4), x(2, 3, 4))
    yield one(L("PositionEmbedding", maxLength=9), SEQUENCE)
    yield graph("StopGradient", [x(2, 3)], call(L("StopGradient"), 0), call(L("multiply"), 0, 1))


def noises():
    big = x(300, 8, 8, offset=0.5, scale=1.5)
    shared = [None, 1, None]
    for layer in [
        L("dropout", rate=0.3, seed=1),
        L("dropout", rate=0.3, noiseShape=shared),
        L("spatialDropout1d", rate=0.3, seed=1),
        L("alphaDropout", rate=0.3, seed=1),
        L("alphaDropout", rate=0.3, noiseShape=shared),
        L("gaussianDropout", rate=0.3, seed=1),
        L("gaussianNoise", stddev=0.7, seed=1),
    ]:
        yield one(layer, big, random=True)
    yield one(L("SpatialDropout", rate=0.3, seed=1), x(300, 3, 3, 8, offset=1), random=True)
    yield one(L("SpatialDropout", rate=0.3, dataFormat=FIRST), x(300, 8, 2, 2, 2, offset=1), random=True)


def cases():
    for group in [activations, convolutions, poolings, normalizations, images, others, noises]:
        yield from group()
