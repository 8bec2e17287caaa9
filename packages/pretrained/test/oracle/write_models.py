"""Saves each case into a folder, with what transformers and PEFT compute for it."""
import json
import sys
from pathlib import Path

import peft
import torch
import transformers
from cases import ADAPTERS, CASES
from common import open_model, output_of, randomize
from safetensors.torch import save_file

LENGTHS = [11, 7, 9]
PROMPT_LENGTHS = [3, 37, 32]


def batch_for(model):
    if model.main_input_name == "pixel_values":
        return {"pixel_values": torch.randn(3, 3, 20, 24)}
    mask = (torch.arange(max(LENGTHS)) < torch.tensor(LENGTHS)[:, None]).long()
    # An encoder's classifier reads the first token, so that must not be padding.
    if model.can_generate() or not hasattr(model, "classifier"):
        mask[2] = mask[2].flip(0)
    ids = torch.randint(4, 50, mask.shape).masked_fill(mask == 0, model.config.pad_token_id)
    # A padding id that counts must not train its row.
    ids[0, 2] = model.config.pad_token_id
    x = {"input_ids": ids, "attention_mask": mask}
    if hasattr(model.config, "type_vocab_size"):
        x["token_type_ids"] = torch.randint(0, model.config.type_vocab_size, mask.shape)
    return x


def train(model, x, y, optimizer, steps):
    losses = []
    model.train()
    for _ in range(steps):
        loss = torch.nn.functional.cross_entropy(output_of(model, x).flatten(0, -2), y.flatten())
        loss.backward()
        optimizer.step()
        optimizer.zero_grad()
        losses.append(loss.item())
    model.eval()
    return torch.tensor(losses)


def write(folder, index, class_name, settings, changes={}):
    kind = getattr(transformers, class_name)
    model = kind(kind.config_class(**settings))
    randomize(model)
    dtype = [torch.float32, torch.bfloat16, torch.float16][index % 3]
    model.to(dtype).save_pretrained(folder, max_shard_size="10KB" if index % 2 else "1GB")
    config = json.loads((folder / "config.json").read_text()) | changes
    (folder / "config.json").write_text(json.dumps({key: value for key, value in config.items() if changes.get(key, 1) is not None}))

    model = open_model(folder)
    x = batch_for(model)
    output = output_of(model, x).detach()
    y = torch.randint(0, output.shape[-1], output.shape[:-1])
    if output.dim() == 3 and "attention_mask" in x:
        y[x["attention_mask"] == 0] = -100
    expected = {"output": output, "y": y, **{f"x.{name}": tensor for name, tensor in x.items()}}
    for row, length in enumerate(PROMPT_LENGTHS if model.can_generate() else []):
        prompt = torch.randint(4, 50, (1, length))
        whole = model.generate(prompt, attention_mask=torch.ones_like(prompt), max_new_tokens=20, do_sample=False)
        expected |= {f"prompt.{row}": prompt[0], f"answer.{row}": whole[0, length:]}
    expected["losses"] = train(model, x, y, torch.optim.SGD(model.parameters(), lr=0.1), 2)
    expected["trained"] = output_of(model, x).detach()
    model.save_pretrained(folder / "trained")

    if folder.name in ADAPTERS:
        adapted = peft.get_peft_model(open_model(folder), peft.LoraConfig(r=3, lora_alpha=5, **ADAPTERS[folder.name]))
        with torch.no_grad():
            for weight in adapted.parameters():
                weight.add_(torch.randn_like(weight) * 0.05 * weight.requires_grad)
        adapted.save_pretrained(folder / "adapter")
        expected["adapter.output"] = output_of(adapted.eval(), x).detach()
        optimizer = torch.optim.AdamW([weight for weight in adapted.parameters() if weight.requires_grad], lr=0.003, eps=1e-6)
        expected["adapter.losses"] = train(adapted, x, y, optimizer, 10)
    save_file({name: tensor.contiguous().clone() for name, tensor in expected.items()}, folder / "expected.safetensors")


for index, (name, case) in enumerate(CASES.items()):
    torch.manual_seed(index)
    write(Path(sys.argv[1]) / name, index, *case)
