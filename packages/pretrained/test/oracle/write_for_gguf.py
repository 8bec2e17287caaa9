"""Saves untrained decoders with tokenizers of each kind that llama.cpp has, trained on a text."""
import json
import sys
from pathlib import Path

import torch
import transformers
from common import randomize
from tokenizers import Regex, Tokenizer, decoders, models, normalizers, pre_tokenizers, processors, trainers

root, text = Path(sys.argv[1]), sys.argv[2]

SPECIAL = ["<unk>", "<s>", "<|im_start|>", "<|im_end|>"]
TEMPLATE = (
    "{% for m in messages %}<|im_start|>{{ m.role + '\\n' + m.content }}<|im_end|>{{ '\\n' }}{% endfor %}"
    "{% if add_generation_prompt %}<|im_start|>assistant{{ '\\n' }}{% endif %}"
)
WORDS = r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|DIGITS| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+"


def byte_level(*steps, words=True, starts=False):
    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence([*steps, pre_tokenizers.ByteLevel(add_prefix_space=False, use_regex=words)])
    tokenizer.decoder = decoders.ByteLevel()
    alphabet = pre_tokenizers.ByteLevel.alphabet()
    tokenizer.train([text], trainers.BpeTrainer(vocab_size=600, special_tokens=SPECIAL, initial_alphabet=alphabet, show_progress=False))
    return starting(tokenizer) if starts else tokenizer


def split(digits):
    return pre_tokenizers.Split(Regex(WORDS.replace("DIGITS", digits)), "isolated")


def starting(tokenizer):
    tokenizer.post_processor = processors.TemplateProcessing("<s> $A", special_tokens=[("<s>", 1)])
    return tokenizer


def sentence_pieces():
    tokenizer = Tokenizer(models.BPE(unk_token="<unk>", byte_fallback=True))
    tokenizer.pre_tokenizer = pre_tokenizers.Metaspace()
    special = [*SPECIAL, *(f"<0x{byte:02X}>" for byte in range(256))]
    tokenizer.train([text], trainers.BpeTrainer(vocab_size=600, special_tokens=special, show_progress=False))
    file = json.loads(tokenizer.to_str())
    tokenizer = Tokenizer.from_str(json.dumps(file | {"added_tokens": file["added_tokens"][: len(SPECIAL)], "pre_tokenizer": None}))
    tokenizer.normalizer = normalizers.Sequence([normalizers.Prepend("▁"), normalizers.Replace(" ", "▁")])
    return starting(tokenizer)


SIZES = dict(vocab_size=608, hidden_size=64, num_hidden_layers=2, num_attention_heads=4, num_key_value_heads=2, intermediate_size=128)
LLAMA3 = dict(rope_type="llama3", rope_theta=500.0, factor=8.0, low_freq_factor=1.0, high_freq_factor=4.0, original_max_position_embeddings=32)
YARN = dict(rope_type="yarn", rope_theta=1000.0, factor=4.0, original_max_position_embeddings=64)

CASES = {
    "smollm": ("Llama", dict(tie_word_embeddings=True), byte_level(pre_tokenizers.Digits(individual_digits=True))),
    "llama-3": ("Llama", dict(rope_parameters=LLAMA3, head_dim=32), byte_level(split(r"\p{N}{1,3}"), words=False, starts=True)),
    "llama-2": ("Llama", dict(rope_parameters=dict(rope_type="linear", rope_theta=100.0, factor=2.0)), sentence_pieces()),
    "biased": ("Llama", dict(attention_bias=True, mlp_bias=True), byte_level()),
    "qwen2": ("Qwen2", dict(rope_parameters=YARN), byte_level(split(r"\p{N}"), words=False)),
    "qwen3": ("Qwen3", dict(head_dim=32, tie_word_embeddings=True, vocab_size=151936), None),
}

for name in sys.argv[3:] or CASES:
    kind, settings, tokenizer = CASES[name]
    torch.manual_seed(0)
    config = getattr(transformers, f"{kind}Config")(**SIZES | settings, max_position_embeddings=256, bos_token_id=1, eos_token_id=3)
    model = getattr(transformers, f"{kind}ForCausalLM")(config)
    if name != "smollm":
        randomize(model, 0.15)
    model.save_pretrained(root / name)
    if tokenizer:
        names = dict(unk_token="<unk>", bos_token="<s>", eos_token="<|im_end|>")
        transformers.PreTrainedTokenizerFast(tokenizer_object=tokenizer, chat_template=TEMPLATE, **names).save_pretrained(root / name)
