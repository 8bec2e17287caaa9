"""weighted_losses.json: PyTorch's losses for each sample, and their sums and means by sample weights."""

import torch
from monai.losses import DiceLoss
from monai.losses.focal_loss import sigmoid_focal_loss
from torch.nn import functional as F

from formula import flat, make, spec

GROUPS = ["cases"]


def cross_entropy(logits, targets, ignoreIndex=-100, classWeights=None, labelSmoothing=0):
    """Gives each loss, and what it counts for in the denominator of the mean."""
    weights = torch.tensor(classWeights or [1] * logits.shape[-1], dtype=logits.dtype)
    is_soft = targets.shape == logits.shape
    options = dict(ignore_index=ignoreIndex, label_smoothing=labelSmoothing)
    arguments = logits.movedim(-1, 1), targets.movedim(-1, 1) if is_soft else targets, weights
    losses = F.cross_entropy(*arguments, reduction="none", **options)
    counts = torch.ones_like(losses) if is_soft else weights[targets] * (targets != ignoreIndex)
    assert torch.allclose(losses.sum() / counts.sum(), F.cross_entropy(*arguments, **options))
    return losses, counts


def focal(logits, labels, gamma=2):
    entropy = F.cross_entropy(logits.movedim(-1, 1), labels, reduction="none")
    return (1 - (-entropy).exp()) ** gamma * entropy


def kl_divergence(logits, targets, logTarget=False):
    targets = targets.log_softmax(-1) if logTarget else targets
    return F.kl_div(logits.log_softmax(-1), targets, reduction="none", log_target=logTarget).sum(-1)


def dice(logits, labels):
    loss = DiceLoss(softmax=True, to_onehot_y=True, reduction="none")
    return loss(logits.movedim(-1, 1), labels.unsqueeze(1)).flatten(1)


LOSSES = dict(
    crossEntropy=cross_entropy,
    binaryCrossEntropy=lambda x, y: F.binary_cross_entropy_with_logits(x, y.double(), reduction="none"),
    meanSquaredError=lambda x, y: F.mse_loss(x, y, reduction="none"),
    meanAbsoluteError=lambda x, y: F.l1_loss(x, y, reduction="none"),
    huber=lambda x, y, delta=1: F.huber_loss(x, y, reduction="none", delta=delta),
    klDivergence=kl_divergence,
    focalLoss=focal,
    binaryFocalLoss=lambda x, y, gamma=2, alpha=None: sigmoid_focal_loss(x, y.double(), gamma, alpha),
    dice=dice,
)


def case(name, loss, shape, targets, weight_shape, soft=False, scale=3, **options):
    predictions, weights = spec(shape, 1, scale=scale), spec(weight_shape, 5, classes=4)
    x, y = make(predictions).requires_grad_(), make(targets)
    found = LOSSES[loss](x, y.softmax(-1) if soft else y, **options)
    losses, counts = found if isinstance(found, tuple) else (found, torch.ones_like(found))
    w = make(weights).reshape(*weight_shape, *[1] * (losses.dim() - len(weight_shape)))
    expected = dict(shape=list(losses.shape), none=flat(losses), weightedSum=flat((w * losses).sum()))
    for key, mean in dict(mean=losses.sum() / counts.sum(), weightedMean=(w * losses).sum() / (w * counts).sum()).items():
        expected[key] = flat(mean)
        expected[f"{key}Gradient"] = flat(torch.autograd.grad(mean, x, retain_graph=True)[0])
    given = dict(predictions=predictions, targets=targets, soft=soft, weights=weights)
    return "cases", dict(name=name, loss=loss, options=options, **given, expected=expected)


def hand_picked():
    labels, numbers, bits = spec([4, 3], 2, classes=3), spec([4, 3], 2, scale=2), spec([4, 3], 2, classes=2)
    everything = dict(classWeights=[1, 0.5, 3], labelSmoothing=0.1)
    for where, weights in dict(samples=[4], positions=[4, 3]).items():
        yield case(where, "crossEntropy", [4, 3, 3], labels, weights)
        yield case(f"all options, {where}", "crossEntropy", [4, 3, 3], labels, weights, ignoreIndex=1, **everything)
        yield case(f"soft, {where}", "crossEntropy", [4, 3, 3], spec([4, 3, 3], 2), weights, soft=True, **everything)
        yield case(where, "binaryCrossEntropy", [4, 3], bits, weights)
        yield case(where, "meanSquaredError", [4, 3], numbers, weights)
    yield case("soft", "crossEntropy", [4, 3], numbers, [4], soft=True)
    yield case("plain", "meanAbsoluteError", [4, 3], numbers, [4])
    yield case("plain", "huber", [4, 3], numbers, [4, 3])
    yield case("delta", "huber", [4, 3], numbers, [4], delta=2.5)
    yield case("probabilities", "klDivergence", [4, 3], numbers, [4], soft=True)
    yield case("probabilities of 0", "klDivergence", [4, 3], spec([4, 3], 2, scale=5000), [4], soft=True)
    yield case("logits", "klDivergence", [4, 3, 2], spec([4, 3, 2], 2), [4, 3], logTarget=True)
    yield case("plain", "focalLoss", [4, 3, 3], labels, [4, 3])
    yield case("gamma", "focalLoss", [4, 3, 3], labels, [4], gamma=0.5)
    yield case("plain", "binaryFocalLoss", [4, 3], bits, [4])
    yield case("large logits", "binaryFocalLoss", [4, 3], bits, [4, 3], scale=200, gamma=0.5, alpha=0.25)
    yield case("samples", "dice", [4, 3, 3], labels, [4])
