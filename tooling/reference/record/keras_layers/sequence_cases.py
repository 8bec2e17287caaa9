"""Recurrent layers, attention, masks, and models within models."""

from .describe import L, OTHER, REAL, call, chain, embed, graph, one, tokens, weighted, x

STEPS, FILM = x(3, 4, 2), x(2, 3, 4, 5, 2)
ALL = {"returnSequences": True, "returnState": True}


def recurrent():
    for kind, options, states in [("simpleRNN", {}, 1), ("lstm", {}, 2), ("gru", {}, 1), ("gru", {"resetAfter": True}, 1)]:
        base, name = L(kind, units=3, **options), " ".join([kind, *options])
        gates = {} if kind == "simpleRNN" else {"recurrentActivation": "sigmoid", "implementation": 2}
        first = [x(3, 3)] * states
        yield one({**base, **gates, **ALL}, STEPS)
        yield one({**base, "activation": "softsign", "useBias": False, "goBackwards": True, "unroll": True}, STEPS)
        yield one({**base, "activation": "swish", "stateful": True, "returnState": True}, STEPS)
        for label, more in [("forwards", {}), ("backwards", {"goBackwards": True}), ("zeroed", {"zeroOutputForMask": True})]:
            layer = {**base, **gates, **ALL, **more}
            wires = [states + 1, *range(1, states + 1)]
            yield graph(f"{name}, masked, {label}, from a state", [tokens(), *first], call(embed(), 0), call(layer, *wires))
        yield chain(f"{name}, masked, both ways", tokens(), embed(), L("bidirectional", layer={**base, **ALL}))
        for rate in ["dropout", "recurrentDropout"]:
            yield one({**base, rate: 0.4}, x(2000, 4, 2, offset=1, scale=0), random=True)
        cell = {**base, **gates, "make": f"{kind}Cell", "activation": "softsign", "useBias": False}
        stack = L("stackedRNNCells", cells=[cell, {**base, "make": f"{kind}Cell", "units": 2}])
        yield chain(f"{name}, a stack of cells", tokens(), embed(), L("rnn", cell=stack, returnSequences=True))
        if not options:
            # Keras's simple RNN drops its activity regularizer.
            yield weighted(base, "kernel recurrent bias", STEPS, activity=kind != "simpleRNN")
    yield one(L("lstm", units=2, unitForgetBias=True, **constant("kernel recurrent bias")), STEPS, initial=True)
    yield one(L("lstm", units=2, recurrentActivation="hardSigmoidV3"), STEPS)
    cell = L("gruCell", units=3)
    rnn = L("rnn", cell=cell, goBackwards=True, stateful=True, zeroOutputForMask=True, **ALL)
    yield chain("rnn with its options", tokens(), embed(), rnn)
    yield one(L("rnn", cell=cell, unroll=True), STEPS)


def constant(weights):
    return {f"{weight}Initializer": L("initializers.constant", value=0.3) for weight in weights.split()}


def convolutional():
    base = L("convLstm2d", filters=2, kernelSize=[2, 3])
    yield one({**base, "strides": 2, "padding": "same", "recurrentActivation": "sigmoid", **ALL}, FILM)
    yield one({**base, "dilationRate": 2, "useBias": False, "activation": "softsign", "goBackwards": True}, FILM)
    yield one({**base, "dataFormat": "channelsFirst", "returnState": True}, x(2, 3, 2, 4, 5))
    yield one({**base, "stateful": True, "unitForgetBias": True, **constant("kernel recurrent bias")}, FILM, initial=True)
    yield weighted(base, "kernel recurrent bias", FILM)
    zeroed = {**base, "zeroOutputForMask": True, "returnSequences": True}
    pictures = L("timeDistributed", layer=L("reshape", targetShape=[2, 3, 1]))
    yield chain("convLstm2d, masked", tokens(), embed(6), pictures, zeroed)
    for rate in ["dropout", "recurrentDropout"]:
        yield one({**base, rate: 0.4}, x(500, 2, 2, 3, 1, offset=1, scale=0), random=True)


def wrappers():
    for mode in ["sum", "ave", "mul", None]:
        both = L("bidirectional", layer=L("gru", units=2, returnSequences=mode != "ave"), mergeMode=mode)
        yield chain(f"bidirectional, merged by {mode}", tokens(), embed(), both)
    both = L("bidirectional", layer=L("lstm", units=2, activityRegularizer=L("regularizers.l2", l2=0.3), **ALL))
    yield graph("bidirectional from states", [STEPS, *[x(3, 2)] * 4], call(both, 0, 1, 2, 3, 4))
    yield one(L("bidirectional", layer=L("gru", units=2, stateful=True)), STEPS)
    yield chain("timeDistributed convolution", FILM, L("timeDistributed", layer=L("conv2d", filters=2, kernelSize=2)))
    yield chain("timeDistributed batch norm", STEPS, L("timeDistributed", layer=L("batchNormalization", momentum=0.5)))
    yield chain("timeDistributed passes a mask", tokens(), embed(), L("timeDistributed", layer=L("dense", units=2)), L("gru", units=2))


def attention():
    base = L("MultiHeadAttention", numHeads=2, keyDim=3)
    query, memory = x(3, 4, 5), x(3, 6, 2)
    yield one({**base, "causal": True, "useBias": False}, query)
    yield one({**base, "valueDim": 4, "outputDim": 7}, query, memory, x(3, 6, 3))
    yield one({**base, "causal": True}, query, memory)
    yield one({**base, "pairMask": True}, query, memory, x(3, 4, 6, classes=2, real=[[[1, 0, 1, 1, 0, 1]] * 3 + [[0, 1, 1, 0, 0, 0]]] * 3))
    yield weighted(base, "kernel bias", query, activity=False)
    yield one({**base, "dropout": 0.4}, x(1000, 3, 2, offset=1, scale=0), random=True)
    # What Keras gives for a query that is padding depends on its backend, and the pooling leaves those out.
    yield chain("masked self-attention", tokens(), embed(), base, L("globalAveragePooling1d"))
    yield graph("attention to a masked memory", [query, tokens()], call(embed(), 1), call(base, 0, 2))


def masks():
    last = L("gru", units=2)
    padded = x(3, 4, 2, real=REAL)
    yield chain("masking", padded, L("masking"), L("lstm", units=2, returnSequences=True))
    yield chain("masking by a value", {**padded, "filler": 2}, L("masking", maskValue=2), last)
    passing = [L("dense", units=4), L("leakyReLU"), L("elu"), L("reLU"), L("prelu"), L("rescaling", scale=2), L("layerNormalization")]
    passing += [L("activation", activation="tanh"), L("Normalization"), L("dropout", rate=0), L("gaussianNoise", stddev=0)]
    yield chain("layers that pass a mask", tokens(), embed(), *passing, L("gru", units=2, returnSequences=True))
    yield chain("masked batch norm", tokens(), embed(), L("batchNormalization", momentum=0.5))
    yield chain("masked average", tokens(), embed(), L("globalAveragePooling1d", keepdims=True))
    yield chain("Keras's maximum", tokens(), embed(), L("globalMaxPooling1d", useMask=False))
    yield chain("a mask ends at a convolution", tokens(), embed(), L("conv1d", filters=2, kernelSize=2, padding="same"), last)
    yield chain("a mask ends at one vector", tokens(), embed(), last, L("repeatVector", n=4), L("lstm", units=2, returnSequences=True))
    yield chain("two recurrent layers", tokens(), embed(), L("lstm", units=2, returnSequences=True), last)
    for first in [0, 1]:
        calls = [call(embed(), 0), call(last, 2), call(last, 1), call(L("concatenate"), 3 + first, 4 - first)]
        yield graph(f"a mask keeps to its branch, {first}", [tokens(), STEPS], *calls)
    two = [call(embed(), 0), call(embed(), 1)]
    for kind in ["add", "average", "multiply", "maximum", "minimum", "concatenate"]:
        yield graph(f"{kind} of two masks", [tokens(), tokens(OTHER)], *two, call(L(kind, mergeMasks="any"), 2, 3))
    for kind in ["add", "multiply", "concatenate"]:
        calls = [call(embed(), 0), call(L(kind, mergeMasks="any"), 2, 1), call(last, 3)]
        yield graph(f"{kind} of a mask and none", [tokens(), x(3, 4, 4)], *calls)
    for kind in ["add", "concatenate"]:
        yield graph(f"{kind} of one mask", [tokens()], call(embed(), 0), call(embed(), 0), call(L(kind), 1, 2), call(last, 3))
    yield graph("masks joined in time", [tokens(), tokens(OTHER)], *two, call(L("concatenate", axis=1), 2, 3), call(last, 4))
    state = [call(L("lstm", units=2, returnState=True), 2), call(L("lstm", units=2, returnSequences=True), 3, 5, 6), call(last, 7)]
    yield graph("an encoder and a decoder", [tokens(), tokens(OTHER)], *two, *state)


def model(source, *layers, kind="model"):
    return {**chain(None, source, *layers), "make": kind}


def nested():
    dense = lambda **options: L("dense", units=2, **options)
    for kind in ["model", "sequential"]:
        inner = [model(tokens(), embed(), dense(), kind=kind), model(x(3, 4, 2), L("gru", units=2), kind=kind)]
        yield chain(f"a mask leaves and enters a {kind}", tokens(), *inner)
        twins = [model(x(3, 2), dense(name="twin"), kind=kind) for _ in range(2)]
        yield chain(f"one name in two of {kind}", x(3, 2), *twins)
        yield chain(f"a layer shared with a {kind}", x(3, 2), dense(), dense(), model(x(3, 2), 0, dense(), kind=kind), 0)
    yield chain("a layer shared by two models", x(3, 2), model(x(3, 2), dense(), 0), model(x(3, 2), dense(), 0))
    yield graph("a layer used at two depths", [x(3, 2), x(3, 2)], call(dense(), 0), call(dense(), 2), call(0, 3), call(0, 1), call(L("concatenate"), 4, 5))
    yield graph("a model used twice", [x(3, 2), x(3, 2)], call(model(x(3, 2), dense()), 0), call(1, 1), call(L("concatenate"), 3, 2))
    yield graph("a layer shared with a wrapper", [x(3, 2), STEPS], call(dense(), 0), call(L("timeDistributed", layer=0), 1), call(L("add"), 3, 2))
    yield chain("a frozen model", x(3, 2), dense(), {**model(x(3, 2), dense(), L("batchNormalization")), "frozen": True})
    yield chain("the activity of a shared layer", x(3, 2), model(x(3, 2), dense(activityRegularizer=L("regularizers.l1", l1=0.2)), 0))


def cases():
    for group in [recurrent, convolutional, wrappers, attention, masks, nested]:
        yield from group()
