"""Trains three kinds of tokenizer into a folder, and prints what Hugging Face's Rust library makes of some texts."""

import json
import sys

from tokenizers import BertWordPieceTokenizer, ByteLevelBPETokenizer, SentencePieceUnigramTokenizer, processors

TEXTS = [
    "The quick brown fox doesn't jump over 12 lazy dogs.",
    "Größe, café and naïve 東京 🙂",
    "  two  spaces\tand a tab\n",
    "short",
    "a b c d e f g h i j k l m n o p",
]
SETTINGS = {"vocab_size": 300, "show_progress": False}

wordpiece = BertWordPieceTokenizer()
wordpiece.train_from_iterator(TEXTS[:1] * 2, **SETTINGS)
wordpiece.post_processor = processors.TemplateProcessing(
    single="[CLS] $A [SEP]", pair="[CLS] $A [SEP] $B:1 [SEP]:1", special_tokens=[("[CLS]", 2), ("[SEP]", 3)]
)
bpe = ByteLevelBPETokenizer()
bpe.train_from_iterator(TEXTS * 2, special_tokens=["<s>", "<pad>", "</s>"], **SETTINGS)
bpe.post_processor = processors.RobertaProcessing(("</s>", 2), ("<s>", 0))
unigram = SentencePieceUnigramTokenizer()
unigram.train_from_iterator(TEXTS * 2, unk_token="<unk>", special_tokens=["<unk>"], **SETTINGS)
unigram.normalizer = None

cases = []
for name, tokenizer in {"wordpiece": wordpiece, "bpe": bpe, "unigram": unigram}.items():
    file = f"{sys.argv[1]}/{name}.json"
    tokenizer.save(file)
    for length in [11, 12, 200]:
        tokenizer.enable_truncation(length)
        pairs = [[first, second] for first in TEXTS for second in [None, *TEXTS]]
        found = [tokenizer.encode(*pair) for pair in pairs]
        results = [{"ids": each.ids, "types": each.type_ids} for each in found]
        cases.append({"file": file, "maxLength": length, "pairs": pairs, "results": results})
print(json.dumps(cases))
