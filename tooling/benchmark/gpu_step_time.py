"""Time PyTorch in float32 on a twin of a model of src/gpu/workloads.ts: gpu_step_time.py NAME SIZES DEVICE."""

import json
import statistics
import sys
import time
from types import SimpleNamespace

import torch
from step_time import MODELS, PASSES, Residual, Shuffled, Transformer, normed_conv, pooled_head
from torch import nn


def res_net_18(s) -> nn.Module:
    widths = [s.width * factor for factor in [1, 1, 1, 2, 2, 4, 4, 8, 8]]
    blocks = [Residual(before, after, after // before) for before, after in zip(widths, widths[1:])]
    return nn.Sequential(*normed_conv(3, s.width, 3), nn.ReLU(True), *blocks, *pooled_head(widths[-1], s.classes))


name, sizes, device = sys.argv[1], SimpleNamespace(**json.loads(sys.argv[2])), sys.argv[3]
torch.backends.cuda.matmul.allow_tf32 = torch.backends.cudnn.allow_tf32 = False
model = {**MODELS, "resnet-18": res_net_18, "transformer-512": Transformer}[name](sizes).to(device)
optimizer, data, stamps = torch.optim.Adam(model.parameters(), 1e-3, fused=True), Shuffled(sizes), []
for _ in range(PASSES):
    for x, y in data:
        optimizer.zero_grad()
        loss = nn.functional.cross_entropy(model(x.to(device)), y.to(device))
        loss.backward()
        optimizer.step()
        # As Ignite and our Trainer do.
        loss.item()
    stamps.append(time.perf_counter())
milliseconds = statistics.median(end - begin for begin, end in zip(stamps, stamps[1:])) * 1e3 / len(data)
print(json.dumps({"msPerStep": milliseconds, "parameters": sum(each.numel() for each in model.parameters())}))
