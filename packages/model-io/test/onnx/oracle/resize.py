"""Saves PyTorch's ways to resize into a folder, and prints what each makes of pictures of many sizes."""

import json
import sys
import warnings

import torch
from torch.nn.functional import interpolate

warnings.filterwarnings("ignore")
torch.manual_seed(0)

MODES = [dict(mode="nearest"), *(dict(mode=mode, align_corners=aligns) for mode in ["bilinear", "bicubic"] for aligns in [False, True])]
NEWER_MODES = [dict(mode="nearest-exact"), dict(mode="bilinear", antialias=True), dict(mode="bicubic", antialias=True)]
SCALES = [1 / 3, 0.5, 0.7, 0.29, 1.1, 1.5, 5 / 3, 2.0, 3.0]


class Resize(torch.nn.Module):
    def __init__(self, options):
        super().__init__()
        self.options = options

    def forward(self, x, like):
        return interpolate(x, **({} if "scale_factor" in self.options else {"size": like.shape[2:]}), **self.options)


def write(place, options, dynamo=False):
    model, file = Resize(options), f"{sys.argv[1]}/{place}.onnx"
    axes = {name: {2: f"{name}_height", 3: f"{name}_width"} for name in ["x", "like"]}
    shapes = dict(dynamic_shapes=axes) if dynamo else dict(dynamic_axes=axes)
    torch.onnx.export(model, (torch.zeros(1, 1, 8, 9), torch.zeros(1, 1, 5, 6)), file, input_names=list(axes), dynamo=dynamo, verbose=False, **shapes)
    if "scale_factor" in options:
        sizes = [(size, 1) for size in [*range(4, 26), 50, 100]]
    else:
        sizes = [(size, to) for size in [1, 2, 3, 7, 14, 22, 26, 41] for to in [*range(1, 24), 44, 46, 82]]
    if options.get("antialias"):
        # At a width of 1, PyTorch repeats its first row.
        sizes = [(size, to) for size, to in sizes if to > 1]
    cases = []
    for size, to in sizes:
        x, like = torch.rand(1, 1, 4, size), torch.zeros(1, 1, 3, to)
        y = model(x, like)
        cases.append({"x": x.tolist(), "like": like.shape, "y": y.flatten().tolist(), "shape": y.shape})
    return {"file": file, "options": options, "cases": cases}


older = [*MODES, *({**mode, "scale_factor": scale} for mode in MODES for scale in SCALES)]
jobs = [write(place, options) for place, options in enumerate(older)]
print(json.dumps(jobs + [write(f"newer-{place}", options, True) for place, options in enumerate(NEWER_MODES)]))
