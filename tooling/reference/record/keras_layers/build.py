"""Builds a case in Keras."""

import keras
from keras import layers, ops

from common import snake_keys

CLASSES = {name.lower(): value for name, value in vars(layers).items() if isinstance(value, type)}

# Where TensorFlow.js has another default, Keras is told it.
GATED = {"recurrentActivation": "hardSigmoid"}
LSTM = {**GATED, "unitForgetBias": False}
GRU = {**GATED, "resetAfter": False}
DEFAULTS = {"lstm": LSTM, "lstmCell": LSTM, "convLstm2d": LSTM, "gru": GRU, "gruCell": GRU}

RENAMES = {"leakyReLU": {"alpha": "negative_slope"}, "MultiHeadAttention": {"outputDim": "output_shape"}}
RENAMES["depthwiseConv2d"] = {f"kernel{kind}": f"depthwise_{kind.lower()}" for kind in ["Initializer", "Regularizer", "Constraint"]}

# These options choose what Keras always does, or become arguments of the call.
OURS = ["make", "halfPixelCenters", "mergeMasks", "useMask", "causal", "pairMask", "inputShape", "dtype"]


@keras.saving.register_keras_serializable()
def hard_sigmoid_of_keras_2(x):
    return ops.clip(0.2 * x + 0.5, 0, 1)


ACTIVATIONS = {
    "hardSigmoid": hard_sigmoid_of_keras_2,
    "hardSigmoidV3": "hard_sigmoid",
    "gelu_new": lambda x: keras.activations.gelu(x, approximate=True),
}


class GroupedTranspose(layers.Layer):
    """Keras has no groups in transposed convolutions. This runs its op on each group."""

    def __init__(self, filters, kernel_size, groups, **options):
        super().__init__()
        self.filters, self.kernel_size, self.groups, self.options = filters, kernel_size, groups, options

    def build(self, shape):
        self.kernel = self.add_weight((*self.kernel_size, self.filters // self.groups, shape[-1]))
        self.bias = self.add_weight((self.filters,))

    def call(self, x):
        parts = zip(ops.split(x, self.groups, -1), ops.split(self.kernel, self.groups, -1))
        return ops.concatenate([ops.conv_transpose(*part, **self.options) for part in parts], -1) + self.bias


class PositionEmbedding(layers.Layer):
    def __init__(self, max_length):
        super().__init__()
        self.max_length = max_length

    def build(self, shape):
        self.table = self.add_weight((self.max_length, shape[-1]))

    def call(self, x):
        return x + self.table[: x.shape[1]]


CLASSES.update(
    thresholdedrelu=lambda theta: layers.ReLU(threshold=theta),
    positionembedding=PositionEmbedding,
    stopgradient=lambda: layers.Lambda(ops.stop_gradient),
)


def snake(word):
    return next(iter(snake_keys({word: 0})))


class Builder:
    def __init__(self):
        self.layers = []
        """Those of the calls, in the order in which they were finished."""

    def value(self, key, value):
        if isinstance(value, dict) or key == "layer":
            return self.part(value)
        if key == "cells":
            return [self.part(cell) for cell in value]
        if isinstance(value, str) and key != "name":
            return ACTIVATIONS.get(value) or snake(value)
        return tuple(value) if isinstance(value, list) else value

    def part(self, spec, rank=None):
        if isinstance(spec, int):
            return self.layers[spec]
        kind = spec["make"]
        if kind in ["model", "sequential"]:
            return self.model(spec)
        given = {key: self.value(key, value) for key, value in {**DEFAULTS.get(kind, {}), **spec}.items() if key not in OURS}
        options = snake_keys(given, RENAMES.get(kind))
        if "." in kind:
            group, name = kind.split(".")
            members = {key.lower(): value for key, value in vars(getattr(keras, group)).items() if isinstance(value, type)}
            return members[name.lower()](**options)
        if kind == "batchNormalization" and isinstance(options.get("axis"), tuple):
            (options["axis"],) = options["axis"]
        if kind == "SpatialDropout":
            kind += f"{rank - 2}d"
        if "Transpose" in kind and "groups" in options:
            return GroupedTranspose(**options)
        return CLASSES[kind.lower()](**options)

    def apply(self, spec, layer, inputs, kwargs):
        if isinstance(layer, layers.MultiHeadAttention):
            mask = inputs.pop() if spec.get("pairMask") else None
            query, *memory = inputs
            return layer(query, *(memory or [query]), attention_mask=mask, use_causal_mask=spec.get("causal", False))
        if isinstance(layer, (layers.RNN, layers.Bidirectional)) and len(inputs) > 1:
            # Keras 3 hands on no mask by itself where a layer has several tensors as arguments.
            return layer(inputs[0], initial_state=inputs[1:], mask=keras.src.backend.get_keras_mask(inputs[0]))
        return layer(inputs if len(inputs) > 1 else inputs[0], **kwargs)

    def model(self, spec):
        values = [keras.Input(batch_shape=each["shape"]) for each in spec["inputs"]]
        inputs, own = list(values), []
        for call in spec["calls"]:
            given = [values[i] for i in call["inputs"]]
            layer = self.part(call["layer"], len(given[0].shape))
            if not isinstance(call["layer"], int):
                self.layers.append(layer)
            own.append(layer)
            outputs = keras.tree.flatten(self.apply(call["layer"], layer, given, call.get("kwargs", {})))
            values += outputs
        outputs = [values[i] for i in spec["outputs"]] if "outputs" in spec else outputs
        single = lambda items: items if len(items) > 1 else items[0]
        is_stack = spec.get("make") == "sequential"
        model = keras.Sequential([keras.Input(batch_shape=inputs[0].shape), *own]) if is_stack else keras.Model(single(inputs), single(outputs))
        if spec.get("frozen"):
            model.trainable = False
        return model
