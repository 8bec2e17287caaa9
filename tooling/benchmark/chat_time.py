"""Time transformers and PEFT on the workload `chat` or `generate`: chat_time.py NAME SETTINGS.

src/main.ts runs it, with the settings of src/chats.ts as JSON. It prints one JSON object.
"""
import json
import math
import resource
import statistics
import sys
import tempfile
import time
from types import SimpleNamespace

import torch
from step_time import PASSES
from torch.nn.utils.rnn import pad_sequence
from transformers import LlamaForCausalLM, PreTrainedTokenizerFast


def batches_of(s) -> list[dict]:
    tokenizer = PreTrainedTokenizerFast.from_pretrained(s.folder)
    with open(s.file) as lines:
        chats = [json.loads(line)["messages"] for line in lines]
    samples = []
    for index in torch.randperm(len(chats)):
        encoded = tokenizer.apply_chat_template(chats[index], return_dict=True, return_assistant_tokens_mask=True)
        ids = torch.tensor(encoded["input_ids"])
        labels = ids.masked_fill(torch.tensor(encoded["assistant_masks"]) == 0, -100)
        samples.append({"input_ids": ids, "attention_mask": torch.ones_like(ids), "labels": labels})
    if s.groupsByLength:
        samples.sort(key=lambda sample: -len(sample["labels"]))
    groups = [samples[first : first + s.batchSize] for first in range(0, len(samples), s.batchSize)]
    paddings = {"input_ids": 0, "attention_mask": 0, "labels": -100}
    return [{name: pad_sequence([sample[name] for sample in group], True, value) for name, value in paddings.items()} for group in groups]


def time_chat(s) -> float:
    """From the folder to the saved adapter, with the settings of the example's task."""
    from peft import LoraConfig, get_peft_model

    start = time.perf_counter()
    batches = batches_of(s)
    lora = LoraConfig(r=s.loraRank, lora_alpha=2 * s.loraRank, target_modules="all-linear", task_type="CAUSAL_LM")
    model = get_peft_model(LlamaForCausalLM.from_pretrained(s.folder, dtype=torch.float32), lora).train()
    trained = [weight for weight in model.parameters() if weight.requires_grad]
    optimizer = torch.optim.AdamW(trained, 5e-4, weight_decay=0, fused=True)
    for batch in batches:
        loss = model(**batch, use_cache=False).loss
        loss.backward()
        torch.nn.utils.clip_grad_norm_(trained, 1)
        optimizer.step()
        optimizer.zero_grad()
        assert math.isfinite(loss.item())
    with tempfile.TemporaryDirectory() as out:
        model.save_pretrained(out)
    return (time.perf_counter() - start) / s.conversations


def time_generate(s) -> float:
    model, prompt, stamps = LlamaForCausalLM.from_pretrained(s.folder, dtype=getattr(torch, s.dtype)), torch.tensor([s.prompt]), []
    model.generation_config.eos_token_id = None
    for _ in range(PASSES):
        ids = model.generate(prompt, attention_mask=torch.ones_like(prompt), max_new_tokens=s.newTokens, do_sample=False)
        assert ids.shape[1] == len(s.prompt) + s.newTokens
        stamps.append(time.perf_counter())
    return statistics.median(end - begin for begin, end in zip(stamps, stamps[1:])) / s.newTokens


torch.manual_seed(0)
torch.set_flush_denormal(True)
seconds = {"chat": time_chat, "generate": time_generate}[sys.argv[1]](SimpleNamespace(**json.loads(sys.argv[2])))
print(json.dumps({"msPerStep": seconds * 1e3, "peakMb": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024}))
