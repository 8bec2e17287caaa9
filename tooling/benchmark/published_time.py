"""Write a published architecture with random weights, or time PyTorch as it fine-tunes that folder.

src/main.ts runs it, with one of the workloads of src/published.ts as JSON. It prints one JSON object.
"""

import argparse
import json
import time
from types import SimpleNamespace

import torch
import transformers
from torch.utils.flop_counter import FlopCounterMode

from step_time import time_training


def write(s, folder: str) -> None:
    architecture = getattr(transformers, s.architecture)
    architecture(architecture.config_class(**s.config)).to(getattr(torch, s.storedAs)).save_pretrained(folder)


class Logits(torch.nn.Module):
    def __init__(self, s, folder: str, **options) -> None:
        super().__init__()
        self.model = getattr(transformers, s.architecture).from_pretrained(folder, dtype=torch.float32, **options)
        self.model.config.use_cache = False
        if hasattr(s, "loraRank"):
            from peft import LoraConfig, get_peft_model

            lora = LoraConfig(r=s.loraRank, lora_alpha=2 * s.loraRank, target_modules=["q_proj", "v_proj"])
            self.model = get_peft_model(self.model, lora)

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        return self.model(x).logits.flatten(0, -2)


def random_batch(s, config) -> tuple[torch.Tensor, torch.Tensor]:
    if "Image" in s.architecture:
        x = torch.rand(s.batchSize, 3, s.length, s.length).contiguous(memory_format=torch.channels_last)
    else:
        x = torch.randint(config.vocab_size, (s.batchSize, s.length))
    labels = (config.vocab_size, (x.numel(),)) if hasattr(s, "loraRank") else (config.num_labels, (s.batchSize,))
    return x, torch.randint(*labels)


def count_gflop(s, folder: str) -> float:
    """The products of one step as they are written, before anyone skips a part of them."""
    model = Logits(s, folder, attn_implementation="eager")
    with FlopCounterMode(display=False) as counter:
        model(random_batch(s, model.model.config)[0]).sum().backward()
    return counter.get_total_flops() / 1e9


def time_model(s, folder: str, compiled: bool) -> dict:
    start = time.perf_counter()
    model = Logits(s, folder).to(memory_format=torch.channels_last)
    optimizer = torch.optim.AdamW([weight for weight in model.parameters() if weight.requires_grad], 1e-4, fused=True)
    batches = [random_batch(s, model.model.config) for _ in range(s.steps)]
    timing = time_training(model, optimizer, batches, compiled, start)
    return timing if compiled else {**timing, "gflop": count_gflop(s, folder)}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workload", type=lambda text: SimpleNamespace(**json.loads(text)))
    parser.add_argument("folder")
    parser.add_argument("--compile", action="store_true", help="give the model, the loss and the optimizer to torch.compile")
    parser.add_argument("--write", action="store_true", help="write the folder, and time nothing")
    args = parser.parse_args()
    torch.manual_seed(0)
    torch.set_flush_denormal(True)
    if args.write:
        write(args.workload, args.folder)
    else:
        print(json.dumps(time_model(args.workload, args.folder, args.compile)))
