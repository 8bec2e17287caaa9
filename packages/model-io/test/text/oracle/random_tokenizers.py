"""Prints tokenizers with stages drawn at random, and what Hugging Face's Rust library makes of generated texts with each."""

import base64
import json
import random
import struct
import sys
from collections import Counter

from tokenizers import Tokenizer

WORDS = [
    *"the The quick doesn't I'LL we've do not a aa aaa aaaa ab abab 12 2024 3.14 ... .... ?! , - _ $5 <b> x_y ##s".split(),
    *"schön Größe café cafe\u0301 İstanbul ǅ ΟΔΟΣ οδός да нет 東京 ｶﾞ テスト 한국어 \u1112\u1161\u11ab مرحبًا שָׁלוֹם".split(),
    *"हिन्दी ไทย Việt e\u0323\u0302 ﬁ ½ ² ٣ Ⅷ ㋿ ™ … “a” ¿ 🙂 👩‍👩‍👧 🇩🇪 ❤️ 𠀀 𝐀 ▁ Ġ ſ \u1ac1 \u2e4f \u08e2".split(),
    *["[CLS]", "<mask>", "<end>", "Added", "two words", "\0", "\x01", "\x1c", "\x85", "\xad", "\u200b", "\ufeff", "\ufffd"],
]
SPACES = [" "] * 8 + ["", "", "", "  ", "   ", "\t", "\n", "\r\n", "\n\n", "\xa0", "\u3000", "\u2028"]
PATTERNS = [
    {"String": " "},
    {"String": "."},
    {"String": "aa"},
    *({"Regex": source} for source in [" {2,}", r"\s+", r"\d", r"\p{N}{1,3}", r"[^\s\p{L}]+", "[一-龥]+", r"\p{Han}|[[:punct:]]", "a++b?", r"^\s|.$"]),
    {"Regex": r"(?i:'s|'t|'ve|'ll)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+"},
    {"Regex": r"\w+|[^\w\s]+"},
]
BEHAVIORS = ["Removed", "Isolated", "Contiguous", "MergedWithPrevious", "MergedWithNext"]
SPECIAL = ["[UNK]", "[CLS]", "[SEP]"]

random.seed(int(sys.argv[1]))
pick = random.choice


def flip():
    return random.random() < 0.5


def text():
    return pick(["", "", " "]) + "".join(pick(WORDS) + pick(SPACES) for _ in range(random.randrange(9)))


def character_map(replacements):
    """SentencePiece's double-array trie, with a block of 256 units for each node."""
    units, strings = [256 << 10] + [0] * 255, b""

    def add(keys, depth):
        nonlocal strings
        base = len(units)
        units.extend([0] * 256)
        for key, value in keys.items():
            if len(key) == depth:
                units[base] = 1 << 31 | len(strings)
                strings += value.encode() + b"\0"
        for byte in sorted({key[depth] for key in keys if len(key) > depth}):
            below = {key: value for key, value in keys.items() if key[depth : depth + 1] == bytes([byte])}
            is_leaf = any(len(key) == depth + 1 for key in below)
            units[base + byte] = ((base + byte) ^ add(below, depth + 1)) << 10 | is_leaf << 8 | byte
        return base

    add({key.encode(): value for key, value in replacements.items()}, 0)
    return base64.b64encode(struct.pack(f"<{len(units) + 1}I", 4 * len(units), *units) + strings).decode()


CHARACTER_MAP = character_map({"\x01": "", "\t": " ", "\r": " ", "\n": " ", "ﬁ": "fi", "e\u0301": "é", "ｶ": "カ", "ｶﾞ": "ガ", "𝐀": "A", "…": "..."})


def byte_level():
    return {"type": "ByteLevel", "add_prefix_space": flip(), "trim_offsets": flip(), "use_regex": flip()}


def metaspace():
    return {"type": "Metaspace", "replacement": "▁", "prepend_scheme": pick(["always", "first", "never"]), "split": flip()}


def normalizer():
    return pick([
        *({"type": name} for name in ["NFC", "NFD", "NFKC", "NFKD", "Lowercase", "Nmt", "StripAccents", "ByteLevel"]),
        {"type": "BertNormalizer", "clean_text": flip(), "handle_chinese_chars": flip(), "strip_accents": pick([None, True, False]), "lowercase": flip()},
        {"type": "Strip", "strip_left": flip(), "strip_right": flip()},
        {"type": "Prepend", "prepend": "▁"},
        {"type": "Replace", "pattern": pick(PATTERNS[:8]), "content": pick(["", " ", "▁", "$&"])},
        {"type": "Precompiled", "precompiled_charsmap": CHARACTER_MAP},
    ])


def pre_tokenizer():
    return pick([
        *({"type": name} for name in ["BertPreTokenizer", "Whitespace", "WhitespaceSplit"]),
        *({"type": "Split", "pattern": pick(PATTERNS), "behavior": pick(BEHAVIORS), "invert": flip()} for _ in range(3)),
        {"type": "CharDelimiterSplit", "delimiter": pick(" a.")},
        {"type": "Digits", "individual_digits": flip()},
        {"type": "FixedLength", "length": pick([1, 3])},
        {"type": "Punctuation", "behavior": pick(BEHAVIORS)},
        byte_level(),
        metaspace(),
    ])


def post_processor():
    def piece(name, kind):
        return {"Sequence" if name in "AB" else "SpecialToken": {"id": name, "type_id": kind}}

    ends = {"cls": ["[CLS]", 1], "sep": ["[SEP]", 2]}
    template = {
        "type": "TemplateProcessing",
        "single": [piece("A", pick([0, 1])), piece("two", 2)],
        "pair": [piece("two", 0), *random.sample([piece("A", 0), piece("B", pick([0, 1]))], 2), piece("two", 1)],
        "special_tokens": {"two": {"id": "two", "ids": [1, 2], "tokens": ["[CLS]", "[SEP]"]}},
    }
    roberta = {"type": "RobertaProcessing", **ends, "trim_offsets": flip(), "add_prefix_space": flip()}
    return pick([None, byte_level(), template, roberta, {"type": "BertProcessing", **ends}, {"type": "Sequence", "processors": [byte_level(), template]}])


def decoder():
    return pick([
        *({"type": name} for name in ["ByteFallback", "Fuse"]),
        {"type": "BPEDecoder", "suffix": "</w>"},
        {"type": "WordPiece", "prefix": "##", "cleanup": flip()},
        {"type": "CTC", "pad_token": "a", "word_delimiter_token": "▁", "cleanup": flip()},
        {"type": "Replace", "pattern": {"String": "▁"}, "content": " "},
        {"type": "Strip", "content": " ", "start": 1, "stop": 0},
        byte_level(),
        metaspace(),
    ])


def some(stage, key):
    return pick([None, stage(), stage(), stage(), {"type": "Sequence", key: [stage(), stage()]}])


def model(words):
    """A vocabulary of parts of the words, from which some characters are left out."""
    def numbered(tokens):
        return {token: place for place, token in enumerate(dict.fromkeys([*SPECIAL, *tokens]))}

    def parts():
        starts = ((word, random.randrange(len(word))) for word in words)
        return [word[start : start + pick([2, 3, 4])] for word, start in starts]

    characters = [each for each in sorted(set("".join(words))) if random.random() < 0.95]
    byte_tokens = [f"<0x{byte:02X}>" for byte in range(256) if byte != 0xF0]
    kind = pick(["BPE", "BPE", "Unigram", "WordPiece", "WordLevel"])
    if kind == "WordLevel":
        return {"type": kind, "unk_token": "[UNK]", "vocab": numbered(words)}
    if kind == "WordPiece":
        tokens = [prefix + token for token in characters + parts() for prefix in ["", "##"]]
        return {"type": kind, "unk_token": "[UNK]", "continuing_subword_prefix": "##", "max_input_chars_per_word": pick([5, 100]), "vocab": numbered(tokens)}
    if kind == "Unigram":
        scores = [[token, struct.unpack("f", struct.pack("f", -random.uniform(2, 12)))[0]] for token in numbered(characters + parts() + byte_tokens)]
        return {"type": kind, "unk_id": 0, "byte_fallback": flip(), "vocab": scores}

    prefix, suffix = pick(["", "", "##"]), pick(["", "", "</w>"])
    tokens = [before + each + after for each in characters for before in ["", prefix] for after in ["", suffix]]
    split = [[(prefix if place else "") + each + (suffix if place == len(word) - 1 else "") for place, each in enumerate(word)] for word in words]
    merges = []
    for _ in range(25):
        known = set(tokens)
        pairs = Counter(pair for word in split for pair in zip(word, word[1:]) if known.issuperset(pair))
        for (left, right), _ in pairs.most_common(2):
            merges.append([left, right])
            tokens.append(left + right[len(prefix) :])
            for word in split:
                for place in range(len(word) - 2, -1, -1):
                    if word[place : place + 2] == [left, right]:
                        word[place : place + 2] = tokens[-1:]
    return {
        "type": kind, "merges": merges, "vocab": numbered(tokens + byte_tokens + words[:9]), "unk_token": pick([None, "[UNK]", "[UNK]"]),
        "continuing_subword_prefix": prefix or None, "end_of_word_suffix": suffix or None,
        "fuse_unk": flip(), "byte_fallback": flip(), "ignore_merges": flip(),
    }


def case():
    file = {
        "version": "1.0",
        "normalizer": some(normalizer, "normalizers"),
        "pre_tokenizer": some(pre_tokenizer, "pretokenizers"),
        "post_processor": post_processor(),
        "decoder": some(decoder, "decoders"),
    }
    stages = Tokenizer.from_str(json.dumps({**file, "model": {"type": "WordLevel", "unk_token": "", "vocab": {}}}))
    texts = [text() for _ in range(40)]
    normal = [stages.normalizer.normalize_str(each) for each in texts] if stages.normalizer else texts
    words = [word for each in normal for word, _ in stages.pre_tokenizer.pre_tokenize_str(each)] if stages.pre_tokenizer else normal
    file["model"] = model([word for word in words if word])
    file["added_tokens"] = [
        {"id": 0, "content": content, "special": content[0] in "[<", "normalized": flip(), "single_word": flip(), "lstrip": flip(), "rstrip": flip()}
        for content in ["[CLS]", "<mask>", "<end>", "Added", "two words"]
    ]
    file["truncation"] = pick([None, {"max_length": pick([11, 12, 30]), "direction": pick(["Left", "Right"]), "strategy": "LongestFirst", "stride": 0}])
    tokenizer = Tokenizer.from_str(json.dumps(file))
    results = []
    for first in texts[:20] + [text() for _ in range(10)]:
        second, special = pick([None, None, text()]), pick([True, True, False])
        found = tokenizer.encode(first, second, add_special_tokens=special)
        results.append({
            "text": first, "pair": second, "specialTokens": special, "ids": found.ids, "types": found.type_ids,
            "offsets": found.offsets, "decoded": tokenizer.decode(found.ids, skip_special_tokens=False),
        })
    return {"file": file, "results": results}


print(json.dumps([case() for _ in range(int(sys.argv[2]))]))
