"""Records what Keras computes for every layer: `KERAS_BACKEND=torch python record/record_keras.py keras.json`."""

import inspect
import json
import sys
import warnings

import keras
import torch

from formula import make, spec
from keras_layers import plain_cases, sequence_cases
from keras_layers.build import CLASSES, Builder
from keras_layers.describe import L


def short(value):
    return float(f"{float(value):.6g}")


def probe(tensor, phase):
    places = torch.arange(tensor.numel(), dtype=torch.float64)
    return torch.sin(places * places * 0.37 + places + phase).reshape(tensor.shape)


def digest(tensor):
    """A tensor in a few numbers: its shape, its norm, and its products with two fixed waves."""
    values = torch.as_tensor(tensor).detach().double()
    return [list(values.shape), short(values.norm()), *(short((values * probe(values, phase)).sum()) for phase in [1, 2])]


def statistics(tensor):
    """The mean, the spread, the share of zeros, and the spread that is left of the mean along each later axis."""
    values = tensor.detach().double()
    rows = [values.mean(), values.std(), (values == 0).double().mean()]
    return [short(value) for value in [*rows, *(values.mean(axis).std() for axis in range(1, values.dim()))]]


def input_of(description, seed):
    values = make({**description, "seed": seed}).float() + ("classes" in description)
    if "real" in description:
        real = torch.tensor(description["real"]).bool()
        real = real.reshape(*real.shape, *[1] * (values.dim() - real.dim()))
        values = torch.where(real, values, description.get("filler", 0))
    return values.requires_grad_("classes" not in description)


def record(case):
    keras.utils.set_random_seed(0)
    builder = Builder()
    model = builder.model(case)
    weights = [weight for layer in builder.layers if not isinstance(layer, keras.Model) for weight in layer.weights]
    weights = list({id(weight): weight for weight in weights if weight.name != "count"}.values())
    expected = {"initial": [digest(weight.value) for weight in weights]} if case.get("initial") else {}
    for i, weight in enumerate(weights):
        weight.assign(make(spec(weight.shape, 100 + i, scale=0.7, offset=int("variance" in weight.name))).float())
    for layer in builder.layers:
        if isinstance(layer, keras.layers.Normalization):
            layer.finalize_state()

    inputs = [input_of(description, i + 1) for i, description in enumerate(case["inputs"])]
    run = lambda training: keras.tree.flatten(model(inputs if len(inputs) > 1 else inputs[0], training=training))
    outputs = run(False)
    expected["inference"] = [digest(y) for y in outputs]
    masks = [keras.src.backend.get_keras_mask(y) for y in outputs]
    expected["masks"] = [None if mask is None else mask.int().tolist() for mask in masks]
    # A stateful layer overwrites the states that its gradient needs.
    with torch.autograd.graph.saved_tensors_hooks(torch.clone, lambda saved: saved):
        outputs = run(True)
    if case.get("random"):
        return {**expected, "statistics": statistics(outputs[0])}

    loss = sum((y * probe(y, 3 + i).float()).sum() for i, y in enumerate(outputs)) + sum(model.losses)
    sources = [x for x in inputs if x.requires_grad] + [weight.value for weight in weights if weight.trainable]
    gradients = torch.autograd.grad(loss, sources, allow_unused=True, materialize_grads=True) if sources else []
    constrained = [weight.constraint(weight.value) if weight.constraint else weight.value for weight in weights]
    return {
        **expected,
        "training": [digest(y) for y in outputs],
        "loss": short(loss.detach()),
        "gradients": [digest(gradient) for gradient in gradients],
        "weights": [digest(weight) for weight in constrained],
    }


def initializers():
    specs = [L(name) for name in "glorotNormal glorotUniform heNormal heUniform leCunNormal leCunUniform zeros ones".split()]
    specs += [L("randomUniform", minval=0, maxval=2), L("randomUniform", minval=-1, maxval=0), L("constant", value=3)]
    specs += [L(name, mean=1, stddev=stddev) for name in ["randomNormal", "truncatedNormal"] for stddev in [0, 2]]
    specs += [L("orthogonal", gain=2), L("identity", gain=2)]
    modes = zip(["fanIn", "fanOut", "fanAvg", "fanIn"], ["normal", "truncatedNormal", "untruncatedNormal", "uniform"])
    specs += [L("varianceScaling", scale=3, mode=mode, distribution=distribution) for mode, distribution in modes]
    for each in specs:
        shapes = {"identity": [[100, 200]], "orthogonal": [[100, 200], [3, 3, 40, 50]]}
        for shape in shapes.get(each["make"], [[3, 3, 40, 50], [20000]]):
            keras.utils.set_random_seed(0)
            initializer = {**each, "make": f"initializers.{each['make']}"}
            values = torch.as_tensor(Builder().part(initializer)(shape)).double()
            numbers = [values.mean(), values.std(), (values - values.mean()).abs().mean()]
            yield {"initializer": initializer, "shape": shape, "expected": [short(value) for value in numbers]}


def options_of(cases):
    """The arguments of each Keras class that a case uses."""
    def kinds(value):
        if isinstance(value, dict):
            yield value.get("make", "")
        for inner in value.values() if isinstance(value, dict) else value if isinstance(value, list) else []:
            yield from kinds(inner)

    for kind in sorted(set(kinds(cases))):
        if isinstance(CLASSES.get(kind.lower()), type):
            names = inspect.signature(CLASSES[kind.lower()].__init__).parameters
            yield {"make": kind, "options": [name for name in names if name not in ["self", "kwargs"]]}


def main(path):
    warnings.simplefilter("ignore")
    torch.set_num_threads(1)
    cases = [*plain_cases.cases(), *sequence_cases.cases()]
    recorded, failures = [], []
    for case in cases:
        try:
            recorded.append({**case, "expected": record(case)})
        except Exception as error:
            failures.append(f"{case['name']}: {error!r}"[:600])
    groups = {"cases": recorded, "initializers": list(initializers()), "classes": list(options_of(cases))}
    line = lambda value: json.dumps(value, separators=(",", ":"), allow_nan=False)
    parts = [f'"{name}":[\n' + ",\n".join(map(line, items)) + "\n]" for name, items in groups.items()]
    versions = {"keras": keras.__version__, "torch": torch.__version__}
    with open(path, "w") as file:
        file.write(f'{{"recordedWith":{line(versions)},\n' + ",\n".join(parts) + "}\n")
    sys.exit("\n".join(failures) or 0)


main(sys.argv[1])
