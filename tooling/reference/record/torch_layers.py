"""PyTorch's layers, given channels last and weights in the layouts of TensorFlow.js."""

import torch
from torch.nn import functional as F


def channels_first(function, x, *args, **options):
    return function(x.movedim(-1, 1), *args, **options).movedim(1, -1)


def convolution(function, x, kernel, bias, **options):
    return channels_first(function, x, kernel.permute(-1, -2, *range(kernel.ndim - 2)), bias, **options)


def attention(x, memory, mask, w, heads, causal):
    width = x.shape[-1]
    if memory is None:
        memory, kernels, bias = x, w["qkv_kernel"].T.chunk(3), w.get("qkv_bias")
    else:
        kernels = [w["query_kernel"].T, *w["key_value_kernel"].T.chunk(2)]
        bias = torch.cat([w["query_bias"], w["key_value_bias"]])
    future = torch.ones(x.shape[1], x.shape[1], dtype=torch.bool).triu(1)
    output, _ = F.multi_head_attention_forward(
        x.transpose(0, 1), memory.transpose(0, 1), memory.transpose(0, 1), width, heads, None, bias, None, None, False, 0,
        w["output_kernel"].T, w.get("output_bias"),
        key_padding_mask=None if mask is None else mask == 0, attn_mask=future if causal else None,
        use_separate_proj_weight=True, q_proj_weight=kernels[0], k_proj_weight=kernels[1], v_proj_weight=kernels[2],
    )
    return output.transpose(0, 1)
