"""Models for Keras 3 and Keras 2 alike. Each function gives a model; `write.py` saves it and records what it predicts."""

import os

import numpy as np

if os.environ.get("KERAS_2"):
    import tensorflow as tf
    import tf_keras as keras
else:
    os.environ["KERAS_BACKEND"] = "torch"
    import keras

L = keras.layers
IS_KERAS_3 = keras.__version__.startswith("3")


def chain(x, *layers):
    for layer in layers:
        x = layer(x)
    return x


def pictures():
    x = keras.Input((9, 9, 3))
    y = chain(
        x,
        L.Rescaling(0.5, offset=-0.1),
        L.Normalization(),
        L.ZeroPadding2D(((0, 1), (1, 2))),
        L.Conv2D(4, 3, strides=2, padding="same", kernel_regularizer=keras.regularizers.L2(0.01), activation="swish"),
        L.BatchNormalization(epsilon=0.01, scale=False),
        L.ReLU(max_value=2.0, negative_slope=0.1, threshold=0.2),
        L.Conv2D(4, 2, groups=2, dilation_rate=2, padding="same", kernel_constraint=keras.constraints.MaxNorm(3)),
        L.DepthwiseConv2D(2, depth_multiplier=2, activation="hard_sigmoid"),
        L.UpSampling2D(2, interpolation="bilinear"),
        L.SeparableConv2D(4, 3, activation="gelu"),
        L.Conv2DTranspose(4, 3, strides=2),
        L.Cropping2D(((1, 0), (2, 1))),
        L.GroupNormalization(2),
        L.SpatialDropout2D(0.2),
        L.PReLU(shared_axes=[1, 2]),
        # On PyTorch, Keras averages its padding in, which it does on no other backend.
        L.AveragePooling2D(3, 2, padding="valid" if IS_KERAS_3 else "same"),
        L.LeakyReLU(0.25),
        L.MaxPooling2D(),
    )
    gate = chain(y, L.GlobalAveragePooling2D(keepdims=True), L.Conv2D(4, 1), L.Activation("sigmoid"))
    y = chain(L.Multiply()([y, gate]), L.LayerNormalization(), L.Permute((3, 1, 2)), L.Flatten(), L.Dense(3))
    return keras.Model(x, y)


def sequences():
    return keras.Sequential(
        [
            keras.Input((6,), dtype="int32"),
            L.Embedding(8, 4, mask_zero=True),
            L.Bidirectional(L.LSTM(3, return_sequences=True)),
            L.GRU(3, return_sequences=True),
            L.TimeDistributed(L.Dense(3, activation="tanh")),
            L.RNN([L.SimpleRNNCell(2), L.GRUCell(3, reset_after=False)], return_sequences=True),
            L.GlobalAveragePooling1D(),
            L.Dropout(0.1),
            L.Dense(2, activation="softmax"),
        ]
    )


def attention():
    tokens, memory = keras.Input((5,), dtype="int32", name="tokens"), keras.Input((4, 3), name="memory")
    words = L.Embedding(8, 4, mask_zero=True)(tokens)
    x = L.Add()([words, L.MultiHeadAttention(2, 3)(words, words, use_causal_mask=True)])
    x = L.MultiHeadAttention(2, 2, value_dim=3, use_bias=False)(query=L.LayerNormalization()(x), value=memory)
    _, h, c = L.LSTM(2, return_state=True)(memory)
    steps, last, _ = L.LSTM(2, return_sequences=True, return_state=True, name="last")(words, initial_state=[h, c])
    return keras.Model([tokens, memory], [last, L.GlobalAveragePooling1D()(x), L.GRU(2)(steps)])


def nested():
    inner = keras.Input((3,))
    base = keras.Model(inner, chain(inner, L.Dense(3), L.BatchNormalization(), L.Dense(3), L.BatchNormalization()))
    base.layers[1].trainable = False
    head = keras.Sequential([keras.Input((3,)), L.BatchNormalization(), L.Dense(3)])
    shared = L.Dense(3, activation="elu")
    x = keras.Input((3,))
    y = shared(base(shared(x), training=False))
    return keras.Model(x, [head(L.Subtract()([y, x])), base(y)])


def arithmetic():
    x = keras.Input((4, 3))
    y = L.Dense(4)(x)
    z = (2.0 - y * 0.5 + y**2) / (abs(-y) + 1) * np.array([1, 2, 3, 4], "float32")
    if IS_KERAS_3:
        ops = keras.ops
        z = ops.concatenate([z[:, 1:, ::2], ops.tanh(y)[:, :3, -1:]], axis=-1)
        z = ops.matmul(z, ops.transpose(z, (0, 2, 1))) - ops.mean(z, axis=1, keepdims=True)
        z = ops.where(z > 0.5, ops.clip(z, -1, 2), ops.maximum(z, 0.1)) + 0.1 * z
        z = ops.expand_dims(ops.sum(ops.softmax(z, axis=1) * z, axis=-1), 1)[..., 0]
    else:
        z = tf.concat([z[:, 1:, ::2], tf.tanh(y)[:, :3, -1:]], axis=-1)
        z = tf.matmul(z, tf.transpose(z, (0, 2, 1))) - tf.reduce_mean(z, axis=1, keepdims=True)
        z = tf.where(z > 0.5, tf.clip_by_value(z, -1, 2), tf.maximum(z, 0.1)) + 0.1 * z
        z = tf.expand_dims(tf.reduce_sum(tf.nn.softmax(z, axis=1) * z, axis=-1), 1)[:, 0, None]
    return keras.Model(x, z)


def others():
    tokens, x = keras.Input((5,), dtype="int32"), keras.Input((5, 4))
    words = L.Embedding(8, 4, mask_zero=True)(tokens)
    y = L.Attention(use_scale=True)([words, words], use_causal_mask=True)
    y = L.GlobalAveragePooling1D()(L.AdditiveAttention()([L.Attention(score_mode="concat")([x, y]), words, x]))
    z = chain(
        x,
        L.ZeroPadding1D((2, 1)),
        L.Conv1D(3, 2, padding="causal", activation="selu"),
        L.UpSampling1D(2),
        L.Cropping1D((1, 0)),
        L.MaxPooling1D(),
        L.UnitNormalization(),
        L.ELU(0.5),
        L.GaussianNoise(0.1),
        L.Reshape((7, 3, 1)),
        L.Resizing(5, 4),
        L.CenterCrop(3, 2),
        L.GlobalMaxPooling2D(),
    )
    return keras.Model([tokens, x], L.Concatenate()([y, z, L.Dot(1, normalize=True)([y, L.Dense(4)(y)])]))


def application(name, side, **options):
    return lambda: getattr(keras.applications, name)(weights=None, input_shape=(side, side, 3), classes=5, **options)


SMALL = {case.__name__: case for case in [pictures, sequences, attention, nested, arithmetic, others]}

LOGITS = {"classifier_activation": None}
APPLICATIONS = {
    "MobileNetV3": application("MobileNetV3Small", 32, **LOGITS),
    "ResNet50": application("ResNet50", 32, **LOGITS),
    "Xception": application("Xception", 71, **LOGITS),
    "MobileNetV2": application("MobileNetV2", 32, **LOGITS),
    "MobileNet": application("MobileNet", 32, **LOGITS),
    "EfficientNetB0": application("EfficientNetB0", 32, **LOGITS),
    "EfficientNetV2B0": application("EfficientNetV2B0", 32, **LOGITS),
    "ConvNeXtTiny": application("ConvNeXtTiny", 32, **LOGITS),
    "DenseNet121": application("DenseNet121", 32, **LOGITS),
    "NASNetMobile": application("NASNetMobile", 32),
    "InceptionResNetV2": application("InceptionResNetV2", 75, **LOGITS),
}
