"""Saves small models of many architectures, and prints how many numbers PyTorch trains in each.

Usage: export_roles.py FOLDER EXPORTER [NAME...], where EXPORTER is torchscript or dynamo.
"""

import copy
import json
import sys
import warnings

import torch
import torchvision.models as vision
import transformers as t
from torch import nn

warnings.filterwarnings("ignore")
torch.set_num_threads(1)

LAYERS = dict(hidden_size=16, num_hidden_layers=2, num_attention_heads=2, intermediate_size=24)
TEXT = dict(**LAYERS, vocab_size=50, max_position_embeddings=32, pad_token_id=1, use_cache=False)
PICTURES = dict(**LAYERS, image_size=32, patch_size=8)
SEQUENCES = dict(d_model=16, encoder_layers=1, decoder_layers=1, encoder_attention_heads=2, decoder_attention_heads=2, encoder_ffn_dim=8, decoder_ffn_dim=8)
ids, pixels, features = torch.randint(2, 50, (2, 7)), torch.randn(2, 3, 32, 32), torch.randn(2, 5, 8)


class First(nn.Module):
    def __init__(self, model):
        super().__init__()
        self.model = model

    def forward(self, *x):
        y = self.model(*x)
        return y if isinstance(y, torch.Tensor) else y[0]


class Reused(nn.Module):
    """Matrices that are used twice: without a bias, on inputs of two ranks, and by two modules."""

    def __init__(self):
        super().__init__()
        self.plain, self.mixed, self.first, self.second = nn.Linear(8, 8, bias=False), nn.Linear(8, 8), nn.Linear(8, 8), nn.Linear(8, 8)
        self.second.weight = self.first.weight

    def forward(self, x):
        return self.mixed(self.mixed(self.second(self.first(self.plain(self.plain(x).tanh())))).mean(1))


class Gated(nn.Module):
    def __init__(self):
        super().__init__()
        self.gate, self.temperature = nn.Parameter(torch.tensor(0.3)), nn.Parameter(torch.tensor(0.7))
        self.pos_embed = nn.Parameter(torch.randn(1, 5, 8))
        angles = torch.arange(9)[:, None] * torch.rand(4)
        self.register_buffer("table", torch.cat([angles.sin(), angles.cos()], 1))

    def forward(self, x):
        return (x + self.gate.tanh() * (x + self.pos_embed + self.table[: x.shape[1]]).relu()) / self.temperature


MODELS = {
    "albert": lambda: (t.AlbertModel(t.AlbertConfig(**TEXT, embedding_size=8)), ids),
    "roberta": lambda: (t.RobertaForMaskedLM(t.RobertaConfig(**TEXT)), ids),
    "deberta": lambda: (t.DebertaV2Model(t.DebertaV2Config(**TEXT, relative_attention=True, pos_att_type=["c2p", "p2c"])), ids),
    "mpnet": lambda: (t.MPNetModel(t.MPNetConfig(**TEXT)), ids),
    "modernbert": lambda: (t.ModernBertModel(t.ModernBertConfig(**TEXT)), ids),
    "t5": lambda: (t.T5EncoderModel(t.T5Config(vocab_size=50, d_model=16, d_kv=8, d_ff=8, num_layers=2, num_heads=2)), ids),
    "gemma": lambda: (t.GemmaForCausalLM(t.GemmaConfig(**TEXT, num_key_value_heads=1, head_dim=8)), ids),
    "whisper": lambda: (t.WhisperModel(t.WhisperConfig(**SEQUENCES, num_mel_bins=5, max_source_positions=4)).encoder, features),
    "clip": lambda: (t.CLIPModel(t.CLIPConfig(text_config=TEXT, vision_config=PICTURES, projection_dim=8)), ids, pixels),
    "vit": lambda: (t.ViTModel(t.ViTConfig(**PICTURES)), pixels),
    "dinov2": lambda: (t.Dinov2Model(t.Dinov2Config(**PICTURES)), pixels),
    "swin": lambda: (t.SwinModel(t.SwinConfig(image_size=32, embed_dim=8, depths=[2], num_heads=[2], window_size=4)), pixels),
    "convnextv2": lambda: (t.ConvNextV2Model(t.ConvNextV2Config(num_stages=1, hidden_sizes=[8], depths=[1])), pixels),
    "torchvision_vit": lambda: (vision.VisionTransformer(32, 8, 2, 2, 16, 24, num_classes=3), pixels),
    "reused": lambda: (Reused(), features),
    "gated": lambda: (Gated(), features),
    "clones": lambda: (nn.TransformerEncoder(nn.TransformerEncoderLayer(8, 2, 12, batch_first=True), 2), features),
}


def write(folder, exporter, name):
    torch.manual_seed(0)
    model, *x = MODELS[name]()
    model = First(model).eval()
    trained = [parameter for parameter in model.parameters() if parameter.requires_grad]
    # Fresh clones are equal, and must still be told apart.
    for parameter in [] if name == "clones" else trained:
        parameter.data.add_(torch.randn_like(parameter) * 0.1)
    names = [f"x{place}" for place in range(len(x))]
    axes = [{0: "batch", 1: "length"} if each is ids else {0: "batch"} for each in x]
    options = dict(dynamic_shapes=(tuple(axes),)) if exporter == "dynamo" else dict(dynamic_axes=dict(zip(names, axes)), opset_version=17)
    torch.onnx.export(copy.deepcopy(model), tuple(x), f"{folder}/{name}.onnx", input_names=names, dynamo=exporter == "dynamo", verbose=False, **options)
    gradients = torch.autograd.grad(model(*x).sum(), trained, allow_unused=True)
    return sum(gradient.numel() for gradient in gradients if gradient is not None)


if __name__ == "__main__":
    folder, exporter, *names = sys.argv[1:]
    print(json.dumps({name: write(folder, exporter, name) for name in names or MODELS}))
