"""Prints src/text/pipeline/unicode.json: the classes of characters that Hugging Face's Rust library uses, found by asking it."""

import json
from itertools import groupby

from tokenizers import normalizers, pre_tokenizers

CODES = [code for code in range(0x110000) if not 0xD800 <= code <= 0xDFFF]


def ranges(belongs):
    found = [code for code in CODES if belongs(chr(code))]
    runs = [[code for _, code in run] for _, run in groupby(enumerate(found), lambda pair: pair[1] - pair[0])]
    return " ".join(f"{run[0]:x}" if len(run) == 1 else f"{run[0]:x}-{run[-1]:x}" for run in runs)


def dropped_by(normalizer):
    return ranges(lambda character: normalizer.normalize_str(character) == "")


nfkd, punctuation = normalizers.NFKD(), pre_tokenizers.Punctuation("removed")
tables = {
    "control": dropped_by(normalizers.BertNormalizer(True, False, False, False)),
    "decomposable": ranges(lambda character: nfkd.normalize_str(character) != character),
    "mark": dropped_by(normalizers.StripAccents()),
    "nonspacingMark": dropped_by(normalizers.BertNormalizer(False, False, True, False)),
    "punctuation": ranges(lambda character: not punctuation.pre_tokenize_str(character)),
}
print(json.dumps(tables, indent=2))
