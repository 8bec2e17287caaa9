"""write.py DIR [CASE...]: saves each case as CASE.keras and CASE.h5, and its inputs and outputs as CASE.json.

With no case named, it writes the small ones, as kept in ../fixtures. KERAS_2=1 takes tf_keras in place of Keras 3.
"""

import json
import sys
import warnings

import numpy as np
from cases import APPLICATIONS, SMALL, keras
from variants import VARIANTS

warnings.simplefilter("ignore")
folder, *names = sys.argv[1:]


def draw_input(random, spec):
    shape = (2, *spec.shape[1:])
    if "int" not in str(spec.dtype):
        return random.normal(size=shape).astype("float32")
    tokens = random.integers(1, 8, shape).astype("int32")
    tokens[0, -2:] = 0
    return tokens


def randomize(model, random):
    """Keras starts biases, scales and statistics at 0 or 1, where a mix-up would not show."""
    for weight in model.weights:
        shape = tuple(weight.shape)
        if len(shape) == 1:
            is_scale = any(word in weight.name for word in ["variance", "gamma"])
            weight.assign((random.uniform(0.7, 1.3, shape) if is_scale else random.normal(0, 0.1, shape)).astype("float32"))
        elif "count" not in weight.name and (not shape or "embeddings" in weight.name or "alpha" in weight.name):
            weight.assign(np.array(random.normal(size=shape), "float32"))
    for layer in model.layers:
        if isinstance(layer, keras.layers.Normalization):
            layer.finalize_state()


def calibrate(model, x):
    """Takes batch norm's statistics from data. Otherwise a deep random network forgets its input."""
    norms = [layer for layer in model.layers if isinstance(layer, keras.layers.BatchNormalization)]
    momenta = [layer.momentum for layer in norms]
    for layer in norms:
        layer.momentum = 0.0
    model(x, training=True)
    for layer, momentum in zip(norms, momenta):
        layer.momentum = momentum
        layer.moving_variance.assign(layer.moving_variance * 1.15 + 0.01)


for name in names or SMALL:
    keras.backend.clear_session()
    keras.utils.set_random_seed(0)
    random = np.random.default_rng(0)
    model = {**SMALL, **VARIANTS, **APPLICATIONS}[name]()
    randomize(model, random)
    inputs = [draw_input(random, spec) for spec in model.inputs]
    if name in APPLICATIONS:
        inputs = [(128 + 50 * inputs[0]).round()]
        calibrate(model, (128 + 50 * random.normal(size=(6, *inputs[0].shape[1:]))).astype("float32"))
    outputs = model.predict_on_batch(inputs if len(inputs) > 1 else inputs[0])
    # Keras fails to write its random picture layers into an .h5 file.
    for ending in ["keras"] if name == "augmentations" else ["keras", "h5"]:
        model.save(f"{folder}/{name}.{ending}")
    record = {
        "inputs": [x.tolist() for x in inputs],
        "outputs": [y.tolist() for y in (outputs if isinstance(outputs, (list, tuple)) else [outputs])],
        "trainable": sum(int(np.prod(weight.shape)) for weight in model.trainable_weights),
    }
    if name == "augmentations":
        record["inTraining"] = keras.ops.convert_to_numpy(model(inputs[0], training=True)).tolist()
    with open(f"{folder}/{name}.json", "w") as file:
        json.dump(record, file)
