"""Cases as data. Layers and options have their names in TensorFlow.js, and `build.py` turns them into Keras's."""


def L(kind, **options):
    """A layer, or an initializer, regularizer or constraint, as `initializers.constant`."""
    return {"make": kind, **options}


def x(*shape, **more):
    """An input. `classes` makes it tokens from 1, and `real` lists for each row which steps are not padding."""
    return {"shape": list(shape), **more}


REAL = [[1, 1, 1, 0], [0, 1, 0, 1], [1, 1, 1, 1]]
OTHER = [[1, 0, 1, 0], [1, 1, 0, 0], [1, 1, 1, 0]]


def tokens(real=REAL):
    return x(3, 4, classes=5, real=real)


def embed(width=4):
    return L("embedding", inputDim=6, outputDim=width, maskZero=True)


def call(layer, *inputs, **kwargs):
    """Applies a layer, or with a number the layer made that many calls after the first, to values by their number."""
    return {"layer": layer, "inputs": list(inputs), **({"kwargs": kwargs} if kwargs else {})}


def graph(name, inputs, *calls, outputs=None, **more):
    """The inputs are values 0, 1, ..., and each output of a call takes the next number. The last call gives the outputs."""
    return {"name": name, "inputs": inputs, "calls": list(calls), **({"outputs": outputs} if outputs else {}), **more}


def chain(name, source, *layers, **more):
    return graph(name, [source], *(call(layer, i) for i, layer in enumerate(layers)), **more)


def one(layer, *inputs, **more):
    words = [key if isinstance(value, dict) else f"{key}={value}" for key, value in layer.items() if key != "make"]
    name = " ".join([layer["make"], *words, "on", *("x".join(map(str, each["shape"])) for each in inputs)])
    return graph(name, list(inputs), call(layer, *range(len(inputs))), **more)


def weighted(layer, weights, *inputs, kinds=("Initializer", "Regularizer", "Constraint"), activity=True):
    """A case in which each weight has an initializer, a regularizer and a constraint that differ from the others'."""
    options = {}
    for i, weight in enumerate(weights.split()):
        parts = {
            "Initializer": L("initializers.constant", value=0.25 * (i + 1)),
            "Regularizer": L("regularizers.l1l2", l1=0.1 * (i + 1), l2=0.2),
            "Constraint": L("constraints.maxNorm", maxValue=0.1 * (i + 1)),
        }
        options.update({weight + kind: parts[kind] for kind in kinds})
    if activity:
        options["activityRegularizer"] = L("regularizers.l2", l2=0.3)
    return {**one({**layer, **options}, *inputs), "name": f"{layer['make']} with settings for {weights}", "initial": True}
