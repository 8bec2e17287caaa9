"""Small Keras 3 models that each try a few ways to build or save one. `check:models` writes them afresh."""

import numpy as np
from cases import L, chain, keras

ops = getattr(keras, "ops", None)


def through(shape, *layers, **options):
    x = keras.Input(shape, **options)
    return keras.Model(x, chain(x, *layers))


def trained():
    inner = keras.Sequential([L.Dense(3), L.Dropout(0.1)])
    model = keras.Sequential([inner, L.Dense(2)])
    for each, width in [(inner, 3), (model, 2)]:
        each.compile("adam", "mse", metrics=["mae"])
        each.fit(np.ones((2, 4)), np.ones((2, width)), verbose=0)
    return model


def by_names():
    a, b = keras.Input((2,), name="a"), keras.Input((3,), name="b")
    inner = keras.Model({"b": b, "a": a}, [L.Dense(2)(b), L.Dense(2)(a)])
    x = keras.Input((3,))
    return keras.Model(x, L.Subtract()(inner({"b": x, "a": L.Dense(2)(x)})))


def frozen_base():
    base = through((3,), L.Dense(3), L.BatchNormalization(), L.Dense(3))
    base.trainable = False
    return through((3,), L.Dense(3), lambda x: base(x, training=False), L.Dense(2))


def pair_masks():
    x, mask = keras.Input((4, 4)), keras.Input((4,), dtype="int32")
    keys = ops.expand_dims(ops.cast(mask, "bool"), 1)
    y = L.MultiHeadAttention(2, 2, output_shape=3)(x, x, attention_mask=keys)
    y = L.MultiHeadAttention(1, 2)(y, x, key=y, attention_mask=ops.logical_and(keys, ops.ones_like(x) > 0))
    return keras.Model([x, mask], y)


def masking():
    x, tokens = keras.Input((5, 2)), keras.Input((5,), dtype="int32")
    hidden = L.Masking()(x * ops.expand_dims(ops.cast(tokens, "float32"), -1))
    both = L.Concatenate()([hidden, L.Embedding(8, 2, mask_zero=True)(tokens)])
    ways = L.Bidirectional(L.GRU(2), merge_mode="sum")(both), L.SimpleRNN(2, go_backwards=True)(x, mask=tokens > 2)
    return keras.Model([x, tokens], L.Average()(ways))


def functions():
    x = keras.Input((3, 4))
    y = L.Dense(4)(x)
    each = [ops.relu, ops.relu6, ops.silu, ops.gelu, ops.sigmoid, ops.hard_sigmoid, ops.hard_silu, ops.leaky_relu]
    each += [ops.selu, ops.softplus, ops.log_softmax, ops.exp, ops.sin, ops.cos, ops.square, ops.sign, ops.floor]
    results = [f(y) for f in each] + [ops.sqrt(ops.abs(y) + 1), y[:, -3:], ops.cast(ops.cast(3 * y, "int32"), "float32")]
    results += [y * f(y, axis=(1, 2), keepdims=True) for f in [ops.max, ops.min, ops.var, ops.std]]
    results += [ops.reshape(ops.transpose(y, (0, 2, 1)), (-1, 3, 4)), ops.pad(y, ((0, 0), (1, 0), (0, 0)))[:, :3]]
    return keras.Model(x, ops.stack(results, axis=1))


def scales():
    from keras.src.applications.convnext import LayerScale, StochasticDepth
    from keras.src.applications.inception_resnet_v2 import CustomScaleLayer

    x = keras.Input((2, 2, 3))
    return keras.Model(x, CustomScaleLayer(0.2)([x, chain(x, LayerScale(0.5, 3), StochasticDepth(0.3))]))


def precisions():
    """Its weights are stored in four types, and it computes in float32."""
    layers = [L.Dense(3) for _ in range(4)]
    for layer, dtype in zip(layers, ["float16", "bfloat16", "float64", "float32"]):
        layer.dtype_policy = dtype
        layer.build((None, 3))
        layer.dtype_policy = "float32"
    return through((3,), *layers)


def corners():
    """Merges of unequal ranks, masks that layers end or pass on, and options that are easily misread."""
    x, tokens = keras.Input((2, 4)), keras.Input((5,), dtype="int32")
    y, words = L.Dense(4)(x), L.Embedding(8, 4, mask_zero=True)(tokens)
    results = [L.Subtract()([y, L.GlobalAveragePooling1D()(y)]), ops.round(3 * y), ops.round(y, 1)]
    results += [ops.cast(ops.cast(ops.cast(200 * y, "int32"), dtype), "float32") / 99 for dtype in ["uint8", "int8"]]
    means = [L.RMSNormalization()(words), L.UnitNormalization()(words), L.Subtract()([words, L.Dense(4)(words)])]
    return keras.Model([x, tokens], ops.concatenate(results + [L.GlobalAveragePooling1D(keepdims=True)(each) for each in means], axis=1))


def einsums():
    return through(
        (3, 4),
        L.EinsumDense("abc,cde->abde", (None, 2, 3), activation="gelu", bias_axes="d", kernel_regularizer="l2"),
        L.EinsumDense("...x,xy->...y", 5, bias_axes="y"),
        L.Reshape((6, 5)),
        L.EinsumDense("ab...,bc->ac...", 4, bias_axes="c"),
    )


def grouped_queries():
    x, tokens = keras.Input((4, 6)), keras.Input((5,), dtype="int32")
    words = L.Embedding(8, 6, mask_zero=True)(tokens)
    y = L.GroupQueryAttention(2, 4, 2)(x, x, use_causal_mask=True)
    return keras.Model([x, tokens], L.GroupQueryAttention(3, 2, 1, use_bias=False, dropout=0.1)(y, words))


def lora():
    model = through((4,), L.Embedding(8, 3), L.Conv1D(2, 2), L.Dense(2), L.EinsumDense("abc,cd->abd", (None, 2)), dtype="int32")
    for layer in model.layers[1:]:
        layer.enable_lora(2, lora_alpha=3)
    for weight in model.trainable_weights:
        weight.assign(np.random.default_rng(0).normal(size=weight.shape).astype("float32"))
    return model


def augmentations():
    """Each range is a single value, so that what the layers do in training can be compared."""
    x = keras.Input((5, 7, 2))
    fills = [{"fill_mode": mode, "fill_value": 0.5} for mode in ["reflect", "nearest", "wrap", "constant"]]
    layers = [L.RandomRotation((0.07, 0.07), **fill) for fill in fills] + [L.RandomZoom((0.9, 0.9), (-0.3, -0.3), **fill) for fill in fills]
    layers += [L.RandomZoom((0.2, 0.2)), L.RandomTranslation((0.25, 0.25), (-0.4, -0.4), interpolation="nearest")]
    # On PyTorch, RandomBrightness changes its input, so it comes last.
    layers += [L.RandomContrast(0.0, value_range=(-1, 1))]
    return keras.Model(x, L.Dense(3)(L.RandomBrightness((0.1, 0.1), value_range=(-1, 1))(L.Concatenate()([layer(x) for layer in layers]))))


class Block(L.Layer):
    """The check supplies its counterpart."""

    def build(self, shape):
        self.inner_dense = L.Dense(3)
        self.inner_dense.build(shape)
        self.shift = self.add_weight(shape=(3,), name="shift")

    def call(self, x):
        return self.inner_dense(x) + self.shift


FIRST = {"data_format": "channels_first"}
VARIANTS = {
    **{case.__name__: case for case in [trained, by_names, frozen_base, pair_masks, masking, functions, scales, precisions]},
    **{case.__name__: case for case in [corners, einsums, grouped_queries, lora, augmentations]},
    "channels_first": lambda: through(
        (2, 5, 5), L.Conv2D(3, 2, **FIRST), L.BatchNormalization(axis=1), L.MaxPooling2D(**FIRST), L.Flatten(**FIRST)
    ),
    "volumes": lambda: through(
        (3, 4, 4, 1),
        L.TimeDistributed(L.Conv2D(2, 2)),
        L.ConvLSTM2D(2, 2, padding="same", return_sequences=True),
        L.ZeroPadding3D(1),
        L.Conv3D(2, 2),
        L.Cropping3D(((1, 0), (0, 1), (0, 0))),
        L.GlobalMaxPooling3D(),
    ),
    "fixed_scales": lambda: through(
        (2, 3), L.Rescaling([1.0, 2.0, 3.0]), L.Normalization(mean=[1, 2, 3], variance=[1, 4, 9]), L.Dense(3), L.RMSNormalization()
    ),
    "stateful": lambda: through((3, 2), L.LSTM(2, stateful=True), L.Identity(), L.RepeatVector(2), L.Softmax(1), batch_size=2),
    "python_code": lambda: through((3,), L.Lambda(lambda x: 2 * x), Block(), ops.arctan),
}
