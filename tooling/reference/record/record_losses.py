"""losses.json: values and gradients of PyTorch's and MONAI's losses."""

import torch
from monai.losses import DiceLoss
from torch.nn import functional as F

from common import snake_keys
from formula import flat, make, spec

GROUPS = ["cases"]


def cross_entropy(logits, labels, ignoreIndex=-100, classWeights=None, labelSmoothing=0):
    weights = classWeights and torch.tensor(classWeights, dtype=logits.dtype)
    rows = logits.flatten(0, -2)
    return F.cross_entropy(rows, labels.flatten(), weights, ignore_index=ignoreIndex, label_smoothing=labelSmoothing)


def binary_cross_entropy(logits, targets, posWeight=1):
    weight = torch.tensor(posWeight, dtype=logits.dtype)
    return F.binary_cross_entropy_with_logits(logits, targets.double().reshape(logits.shape), pos_weight=weight)


def dice(logits, targets, activation=None, **options):
    activation = activation or ("sigmoid" if logits.shape[-1] == 1 else "softmax")
    targets = targets.double().reshape(*logits.shape[:-1], -1)
    loss = DiceLoss(**{activation: True}, to_onehot_y=targets.shape != logits.shape, **snake_keys(options))
    return loss(logits.movedim(-1, 1), targets.movedim(-1, 1))


def mean_squared_error(predictions, targets):
    return F.mse_loss(predictions, targets.reshape(predictions.shape))


LOSSES = dict(crossEntropy=cross_entropy, binaryCrossEntropy=binary_cross_entropy, dice=dice, meanSquaredError=mean_squared_error)


def case(name, loss, shape, targets, scale=3, **options):
    predictions = spec(shape, 1, scale=scale)
    x = make(predictions).requires_grad_()
    value = LOSSES[loss](x, make(targets), **options)
    (gradient,) = torch.autograd.grad(value, x, create_graph=True)
    (second,) = torch.autograd.grad(gradient.square().sum(), x)
    expected = dict(value=flat(value)[0], gradient=flat(gradient), penaltyGradient=flat(second))
    return "cases", dict(name=name, loss=loss, options=options, predictions=predictions, targets=targets, expected=expected)


def hand_picked():
    labels, weights = spec([8], 2, classes=4), [1, 0.5, 3, 2]
    yield case("labels", "crossEntropy", [8, 4], labels)
    yield case("a column of labels", "crossEntropy", [8, 4], spec([8, 1], 2, classes=4))
    yield case("large logits", "crossEntropy", [8, 4], labels, scale=500)
    yield case("sequences", "crossEntropy", [2, 5, 3], spec([2, 5], 3, classes=3), ignoreIndex=0)
    yield case("an ignored label that is no class", "crossEntropy", [8, 3], labels, ignoreIndex=3)
    yield case("class weights", "crossEntropy", [8, 4], labels, classWeights=weights)
    yield case("smoothing", "crossEntropy", [8, 4], labels, labelSmoothing=0.2)
    yield case("all options", "crossEntropy", [8, 4], labels, ignoreIndex=1, classWeights=weights, labelSmoothing=0.1)
    yield case("one output", "binaryCrossEntropy", [6, 1], spec([6], 2, classes=2))
    yield case("large logits", "binaryCrossEntropy", [6, 1], spec([6], 2, classes=2), scale=500)
    yield case("soft targets", "binaryCrossEntropy", [4, 3], spec([4, 3], 2, scale=0.5, offset=0.5), posWeight=[1, 2, 0.5])
    yield case("one channel", "dice", [2, 3, 3, 1], spec([2, 3, 3], 2, classes=2))
    yield case("a label map", "dice", [2, 3, 3, 3], spec([2, 3, 3, 1], 2, classes=3))
    yield case("a volume", "dice", [1, 2, 2, 3, 3], spec([1, 2, 2, 3], 2, classes=3), includeBackground=False)
    yield case("empty masks", "dice", [2, 4, 1], spec([2, 4, 1], 2, classes=1), smoothNr=1, smoothDr=2)
    yield case("overlapping masks", "dice", [2, 5, 2], spec([2, 5, 2], 2, classes=2), activation="sigmoid", squaredPred=True)
    yield case("a column against a vector", "meanSquaredError", [5, 1], spec([5], 2))
    yield case("a matrix", "meanSquaredError", [3, 2], spec([3, 2], 2))
