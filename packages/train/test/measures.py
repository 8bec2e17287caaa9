"""Prints random cases with the values that scikit-learn and PyTorch give for them."""
import json

import torch
import torch.nn.functional as F
from sklearn import metrics

torch.manual_seed(0)


def with_gradients(loss, *inputs):
    return {"inputs": [x.tolist() for x in inputs], "loss": loss.item(),
            "gradients": [g.tolist() for g in torch.autograd.grad(loss, inputs)]}


def segmentation():
    scores, labels = torch.randn(4, 5, 6, 5), torch.randint(0, 4, (4, 5, 6))
    scores[..., 4] = -9  # This class never occurs.
    labels[torch.rand(4, 5, 6) < 0.2] = 255
    weights = torch.rand(4)
    kept = labels != 255
    pairs = labels[kept], scores.argmax(-1)[kept]
    each = weights[:, None, None].expand_as(labels)[kept]
    binary = (labels == 1).flatten(), (scores[..., 0] > 0).flatten()
    return {"scores": scores.tolist(), "labels": labels.tolist(), "weights": weights.tolist(), **{
        name: {"binary": score(*binary), **{
            average: score(*pairs, average=average, sample_weight=each) for average in ["macro", "micro", "weighted"]}}
        for name, score in [("IoU", metrics.jaccard_score), ("Dice", metrics.f1_score)]}}


def perplexity():
    logits, labels = 30 * torch.randn(4, 7, 11, dtype=torch.float64), torch.randint(0, 11, (4, 7))
    labels[:2, :5] = -100
    value = F.cross_entropy(logits.transpose(1, 2), labels).item()
    return {"logits": logits.tolist(), "labels": labels.tolist(), "log": value}


def retrieval():
    scores, index = torch.randn(20, 15, dtype=torch.float64), torch.randint(0, 15, (20,))
    relevant = torch.rand(20, 15) < 0.15
    relevant[0] = False
    some = relevant.any(1)
    ranked = relevant.gather(1, scores.argsort(1, descending=True))[some].double()
    return {"scores": scores.tolist(), "index": index.tolist(), "relevant": relevant.int().tolist(),
            "recall": metrics.top_k_accuracy_score(index, scores, k=3, labels=range(15)),
            "mrr": metrics.label_ranking_average_precision_score(F.one_hot(index, 15), scores),
            "severalRecall": (ranked[:, :3].sum(1) / ranked.sum(1)).mean().item(),
            "severalMrrAt3": (ranked[:, :3] / torch.arange(1, 4)).max(1).values.mean().item()}


def contrastive(similarity, symmetric):
    q, p = torch.randn(5, 4, requires_grad=True), torch.randn(8, 4, requires_grad=True)
    scores = (F.cosine_similarity(q[:, None], p[None], dim=2) if similarity == "cosine" else q @ p.T) / 0.3
    loss = F.cross_entropy(scores, torch.arange(5))
    if symmetric:
        loss = (loss + F.cross_entropy(scores[:, :5].T, torch.arange(5))) / 2
    return {"options": {"similarity": similarity, "symmetric": symmetric, "temperature": 0.3}, **with_gradients(loss, q, p)}


def dice(channels):
    logits, labels = torch.randn(3, 4, 4, channels, requires_grad=True), torch.randint(0, max(2, channels), (3, 4, 4))
    labels[torch.rand(3, 4, 4) < 0.3] = 255
    labels[1] = 255
    losses = []
    for own, label in zip(logits[::2], labels[::2]):
        own, label = own[label != 255], label[label != 255]
        p, t = (own.sigmoid(), label[:, None]) if channels == 1 else (own.softmax(1), F.one_hot(label, channels))
        losses.append(1 - (2 * (p * t).sum(0) + 1e-5) / (p.sum(0) + t.sum(0) + 1e-5))
    return {"labels": labels.tolist(), **with_gradients(torch.stack(losses).mean(), logits)}


print(json.dumps({
    "segmentation": segmentation(), "perplexity": perplexity(), "retrieval": retrieval(),
    "contrastive": [contrastive(kind, symmetric) for kind in ["cosine", "dot"] for symmetric in [False, True]],
    "dice": [dice(1), dice(3)]}))
