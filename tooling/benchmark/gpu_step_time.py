"""Time PyTorch on the GPU, if it has one: gpu_step_time.py WORKLOAD FOLDER float32|bfloat16 eager|compiled."""

import json
import math
import statistics
import sys
import time
from types import SimpleNamespace

import torch
from published_time import Logits, random_batch
from step_time import PASSES

workload, folder, precision, mode = SimpleNamespace(**json.loads(sys.argv[1])), *sys.argv[2:]
device = "cuda" if torch.cuda.is_available() else "cpu"
# Float32 means float32 on both sides, and PyTorch may search for its fastest convolutions.
torch.backends.cuda.matmul.allow_tf32 = torch.backends.cudnn.allow_tf32 = False
torch.backends.cudnn.benchmark = True

start = time.perf_counter()
model = Logits(workload, folder).to(device, memory_format=torch.channels_last).train()
optimizer = torch.optim.AdamW([weight for weight in model.parameters() if weight.requires_grad], 1e-4, fused=True)
batches = [random_batch(workload, model.model.config) for _ in range(workload.steps)]
if device == "cuda":
    batches = [[part.pin_memory() for part in batch] for batch in batches]


def loss_of(x: torch.Tensor, y: torch.Tensor) -> torch.Tensor:
    with torch.autocast(device, torch.bfloat16, enabled=precision == "bfloat16"):
        return torch.nn.functional.cross_entropy(model(x), y)


if mode == "compiled":
    loss_of = torch.compile(loss_of)
stamps, first = [], None
for _ in range(PASSES):
    for batch in batches:
        optimizer.zero_grad()
        loss = loss_of(*(part.to(device, non_blocking=True) for part in batch))
        loss.backward()
        optimizer.step()
        # As Ignite and our Trainer do, it reads every loss.
        assert math.isfinite(loss.item())
        first = first or time.perf_counter() - start
    stamps.append(time.perf_counter())
milliseconds = statistics.median(end - begin for begin, end in zip(stamps, stamps[1:])) * 1e3 / len(batches)
parameters = sum(weight.numel() for weight in model.parameters() if weight.requires_grad)
print(json.dumps({"msPerStep": milliseconds, "firstStepMs": first * 1e3, "parameters": parameters, "device": device}))
