"""Builds real architectures with random weights, and saves each with both of PyTorch's exporters.

Usage: export_models.py FOLDER NAME...
For each model, FOLDER/NAME/ gets VARIANT.onnx, batches/ with what PyTorch predicts, and VARIANT/ with a batch x/ and its gradients/.
"""

import copy
import sys
import warnings
from pathlib import Path

import onnx
import torch
from torch import nn

warnings.filterwarnings("ignore")
torch.set_num_threads(1)

VOCABULARY = 50


class Text(nn.Module):
    def __init__(self, model):
        super().__init__()
        self.model = model

    def forward(self, input_ids, attention_mask):
        return self.model(input_ids=input_ids, attention_mask=attention_mask)[0]


class Recurrent(nn.Module):
    def __init__(self):
        super().__init__()
        self.embedding = nn.Embedding(VOCABULARY, 6)
        self.lstm = nn.LSTM(6, 5, num_layers=2, batch_first=True, bidirectional=True)
        self.gru = nn.GRU(10, 4, batch_first=True)
        self.head = nn.Linear(4, 3)

    def forward(self, input_ids, attention_mask):
        return self.head(self.gru(self.lstm(self.embedding(input_ids))[0] * attention_mask[..., None])[0][:, -1])


class Segmenter(nn.Module):
    """What the named architectures lack."""

    def __init__(self):
        super().__init__()
        self.down = nn.Sequential(
            nn.Conv2d(3, 8, 3, 2, 1, padding_mode="reflect"), nn.GroupNorm(2, 8), nn.SiLU(),
            nn.Conv2d(8, 8, 3, 1, 2, dilation=2, groups=2), nn.PReLU(8), nn.AvgPool2d(3, 2, 1),
        )
        self.up = nn.Sequential(nn.ConvTranspose2d(8, 4, 3, 2, 1, 1), nn.InstanceNorm2d(4), nn.Upsample(scale_factor=2, mode="bilinear"))
        self.head = nn.Conv2d(7, 2, 1)
        self.register_buffer("mean", torch.rand(1, 3, 1, 1))

    def forward(self, pixels):
        return self.head(torch.cat([self.up(self.down(pixels - self.mean)), pixels], 1))


def vision(name):
    import torchvision.models as models

    if name == "resnet18":
        return models.resnet18(num_classes=5)
    if name == "mobilenet_v3":
        return models.mobilenet_v3_small(num_classes=5, width_mult=0.25)
    block = models.convnext.CNBlockConfig
    return models.ConvNeXt([block(8, 16, 1), block(16, None, 2)], num_classes=5, layer_scale=0.5)


def text(name):
    import transformers as t

    sizes = dict(vocab_size=VOCABULARY, hidden_size=16, num_hidden_layers=2, num_attention_heads=2, max_position_embeddings=32)
    if name == "bert":
        return t.BertForSequenceClassification(t.BertConfig(**sizes, intermediate_size=24, num_labels=3))
    if name == "distilbert":
        return t.DistilBertModel(t.DistilBertConfig(**sizes, hidden_dim=24))
    if name == "gpt2":
        return t.GPT2LMHeadModel(t.GPT2Config(**sizes, use_cache=False, bos_token_id=0, eos_token_id=0))
    return t.LlamaForCausalLM(t.LlamaConfig(**sizes, intermediate_size=24, num_key_value_heads=1, use_cache=False))


def build(name):
    if name in ("bert", "distilbert", "gpt2", "llama"):
        return Text(text(name))
    if name == "recurrent":
        return Recurrent()
    return Segmenter() if name == "segmenter" else vision(name)


def batch(model, rows, length):
    if not isinstance(model, (Text, Recurrent)):
        return {"pixels": torch.randn(rows, 3, 64, 64)}
    kept = torch.arange(length) < length - torch.arange(rows)[:, None]
    return {"input_ids": torch.randint(1, VOCABULARY, (rows, length)), "attention_mask": kept.long()}


def save(folder, tensors):
    folder.mkdir(parents=True)
    for name, tensor in tensors.items():
        onnx.save_tensor(onnx.numpy_helper.from_array(tensor.detach().numpy()), folder / f"{name}.pb")


def folded(model):
    """The model as an exporter leaves it, with each batch norm inside the convolution before it."""
    model = copy.deepcopy(model)
    for parent in list(model.modules()):
        children = list(parent.named_children())
        for (first, conv), (second, norm) in zip(children, children[1:]):
            if isinstance(conv, nn.Conv2d) and isinstance(norm, nn.BatchNorm2d):
                setattr(parent, first, nn.utils.fuse_conv_bn_eval(conv, norm).requires_grad_())
                setattr(parent, second, nn.Identity())
    return model


def relu_inputs(model, x):
    found = []
    relus = [module for module in model.modules() if isinstance(module, (nn.ReLU, nn.PReLU))]
    hooks = [relu.register_forward_pre_hook(lambda _, given: found.append(given[0].clone())) for relu in relus]
    with torch.no_grad():
        model(*x.values())
    for hook in hooks:
        hook.remove()
    return found


def batch_off_kinks(model):
    """A ReLU whose input is within rounding of 0 passes its gradient on one processor and not on another."""
    exact = copy.deepcopy(model).double()
    while True:
        x = batch(model, 2, 9)
        wide = {key: value.double() if value.is_floating_point() else value for key, value in x.items()}
        pairs = zip(relu_inputs(model, x), relu_inputs(exact, wide))
        if all(z.abs().min() > 6 * (rounded - z).square().mean().sqrt() for rounded, z in pairs):
            return x


def joined_as_in_onnx(found):
    """The exporters join a recurrent layer's directions and biases, and reorder its gates."""
    for module, layer, order, name in [("lstm", 0, [0, 3, 1, 2], "lstm"), ("lstm", 1, [0, 3, 1, 2], "lstm_1"), ("gru", 0, [1, 0, 2], "gru")]:
        def stacked(kind):
            directions = [found.pop(key) for key in sorted(found) if key.startswith(f"{module}.{kind}_l{layer}")]
            return torch.stack([torch.cat([each.chunk(len(order))[gate] for gate in order]) for each in directions])

        found[f"{name}.bias"] = torch.cat([stacked("bias_ih"), stacked("bias_hh")], 1)
        found |= {f"{name}.{kind}": stacked(kind) for kind in ["weight_ih", "weight_hh"]}
    return found


def gradients(model, x):
    """Those of the mean of sin(output), which treats no two outputs alike. In 64 bits, so that only our rounding counts."""
    model = copy.deepcopy(model).double()
    wide = [value.double() if value.is_floating_point() else value for value in x.values()]
    names, parameters = zip(*model.named_parameters())
    found = dict(zip(names, torch.autograd.grad(model(*wide).sin().mean(), parameters)))
    return joined_as_in_onnx(found) if isinstance(model, Recurrent) else found


def write(folder, name):
    torch.manual_seed(0)
    model = build(name)
    norms = [module for module in model.modules() if isinstance(module, nn.BatchNorm2d)]
    with torch.no_grad():
        for parameter in model.parameters():
            parameter.add_(torch.randn_like(parameter) * (0.1 if isinstance(model, Text) else 0.01))
        # With the statistics of a fresh batch norm, a deep network would hardly depend on its input.
        for norm in norms:
            norm.momentum = 0.9
        model.train()(*batch(model, 16, 8).values())
    # An export in training mode must leave the statistics as they are.
    for norm in norms:
        norm.momentum = 0.0
    model.eval()
    batches = [batch(model, 3, 9), batch(model, 1, 32), batch(model, 4, 4)]
    for place, x in enumerate(batches):
        save(folder / "batches" / str(place), {**x, "output": model(*x.values())})

    example = batch(model, 2, 7)
    axes = {0: "batch"} if "pixels" in example else {0: "batch", 1: "length"}
    old = dict(dynamo=False, dynamic_axes={key: axes for key in example}, opset_version=17)
    variants = {"torchscript": old, "dynamo": dict(dynamo=True, dynamic_shapes=[axes] * len(example))}
    if name == "recurrent":
        # The newer exporter fails on recurrent layers.
        del variants["dynamo"]
    if name == "bert":
        variants["opset14"] = {**old, "opset_version": 14}
    if name == "llama":
        variants["opset23"] = {**variants["dynamo"], "opset_version": 23}
    if name == "resnet18":
        # Its optimizer gives two convolutions of one input the same bias, and ONNX Runtime then predicts wrongly too.
        variants["dynamo"]["optimize"] = False
        variants["unfolded"] = dict(dynamo=False, do_constant_folding=False, opset_version=13)
        variants["training"] = {**old, "do_constant_folding": False, "training": torch.onnx.TrainingMode.TRAINING}
    for variant, options in variants.items():
        torch.onnx.export(copy.deepcopy(model), tuple(example.values()), folder / f"{variant}.onnx", input_names=list(example), output_names=["output"], verbose=False, **options)
        same = folded(model) if options.get("optimize", options.get("do_constant_folding", True)) else copy.deepcopy(model).train(variant == "training")
        x = batch_off_kinks(same)
        save(folder / variant / "x", x)
        save(folder / variant / "gradients", gradients(same, x))


if __name__ == "__main__":
    for each in sys.argv[2:]:
        write(Path(sys.argv[1]) / each, each)
