import json
from pathlib import Path

import torch
import transformers

transformers.logging.set_verbosity_error()
transformers.logging.disable_progress_bar()


def open_model(folder):
    """The class that the config names. It fails if a weight is missing or left over."""
    name = json.loads((Path(folder) / "config.json").read_text())["architectures"][0]
    model, report = getattr(transformers, name).from_pretrained(folder, dtype=torch.float32, output_loading_info=True)
    assert not report["missing_keys"] and not report["unexpected_keys"], (folder, report)
    return model


def output_of(model, x):
    output = model(**x)
    return output.logits if "logits" in output else output.last_hidden_state


def inputs_in(tensors):
    return {name[2:]: tensor for name, tensor in tensors.items() if name.startswith("x.")}


def randomize(model, spread=0.25):
    """Weights far from their first values, so that a bias or a scale that is left out shows."""
    with torch.no_grad():
        for name, weight in [*model.named_parameters(), *model.named_buffers()]:
            if weight.is_floating_point() and "inv_freq" not in name and "embed_scale" not in name:
                # A convolution sums so many inputs that its outputs would outgrow float32's four decimals.
                weight.add_(torch.randn_like(weight).clamp(-2, 2) * (spread / 8 if weight.dim() == 4 else spread))
