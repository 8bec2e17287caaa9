"""Small models with unusual settings. Each is a class of transformers, its config, and changes to the saved config.json."""

TEXT = dict(vocab_size=50, hidden_size=24, num_hidden_layers=2, num_attention_heads=4, intermediate_size=20)
BERT = dict(TEXT, hidden_dropout_prob=0, attention_probs_dropout_prob=0, max_position_embeddings=20, layer_norm_eps=1e-3)
DISTIL = dict(vocab_size=50, dim=24, n_layers=2, n_heads=3, hidden_dim=20, dropout=0, attention_dropout=0, seq_classif_dropout=0)
IDS = dict(pad_token_id=3, bos_token_id=1, eos_token_id=2)
MODERN = dict(TEXT, **IDS, num_hidden_layers=3, cls_token_id=1, sep_token_id=2, local_attention=4, global_attn_every_n_layers=2)
LLAMA = dict(TEXT, **IDS, num_key_value_heads=2, max_position_embeddings=64, rms_norm_eps=1e-3)
GEMMA = dict(LLAMA, num_key_value_heads=1, head_dim=8, query_pre_attn_scalar=3, sliding_window=4, sliding_window_pattern=2)
GPT2 = dict(IDS, vocab_size=50, n_embd=24, n_layer=2, n_head=4, n_positions=60, resid_pdrop=0, embd_pdrop=0, attn_pdrop=0)
VIT = dict(hidden_size=24, num_hidden_layers=2, num_attention_heads=3, patch_size=4)
RESNET = dict(embedding_size=6, hidden_sizes=[8, 12], depths=[1, 2])
LLAMA3 = dict(rope_type="llama3", factor=4.0, low_freq_factor=1.0, high_freq_factor=4.0, original_max_position_embeddings=32)
YARN = dict(rope_type="yarn", factor=4.0, original_max_position_embeddings=16, beta_fast=2, beta_slow=0.1)


def as_in_version_4(**settings):
    return dict(rope_parameters=None, layer_types=None, **settings)


CASES = {
    "bert": ("BertModel", dict(BERT, type_vocab_size=3, pad_token_id=3, hidden_act="gelu_new")),
    "bert-sequences": ("BertForSequenceClassification", dict(BERT, num_labels=3)),
    "bert-tokens": ("BertForTokenClassification", dict(BERT, num_labels=5, hidden_act="relu")),
    "bert-masked": ("BertForMaskedLM", BERT),
    "bert-masked-untied": ("BertForMaskedLM", dict(BERT, tie_word_embeddings=False)),
    "roberta-sequences": ("RobertaForSequenceClassification", dict(BERT, num_labels=3, pad_token_id=3)),
    "roberta-masked": ("RobertaForMaskedLM", dict(BERT, hidden_act="silu")),
    "xlm-roberta": ("XLMRobertaModel", BERT),
    "xlm-roberta-tokens": ("XLMRobertaForTokenClassification", dict(BERT, num_labels=4)),
    "distilbert-sequences": ("DistilBertForSequenceClassification", dict(DISTIL, num_labels=3, activation="relu")),
    "distilbert-masked": ("DistilBertForMaskedLM", dict(DISTIL, sinusoidal_pos_embds=True, max_position_embeddings=20)),
    "modernbert-sequences": (
        "ModernBertForSequenceClassification",
        dict(MODERN, num_labels=3, classifier_pooling="mean", norm_bias=True, mlp_bias=True, attention_bias=True, classifier_bias=True),
    ),
    "modernbert-first-token": ("ModernBertForSequenceClassification", dict(MODERN, num_labels=3, num_hidden_layers=2)),
    "modernbert-masked": ("ModernBertForMaskedLM", MODERN, as_in_version_4(global_rope_theta=50.0, local_rope_theta=7.0, global_attn_every_n_layers=3)),
    "llama": ("LlamaForCausalLM", dict(LLAMA, tie_word_embeddings=True)),
    "llama-biased": (
        "LlamaForCausalLM",
        dict(LLAMA, head_dim=16, attention_bias=True, mlp_bias=True, rope_parameters=dict(LLAMA3, rope_theta=100.0)),
    ),
    "llama-linear-rope": ("LlamaModel", LLAMA, as_in_version_4(rope_theta=30.0, rope_scaling=dict(type="linear", factor=3.0))),
    "llama-sequences": ("LlamaForSequenceClassification", dict(LLAMA, num_labels=3)),
    "qwen2": ("Qwen2ForCausalLM", dict(LLAMA, use_sliding_window=True, sliding_window=3, max_window_layers=1)),
    "qwen2-yarn": ("Qwen2ForCausalLM", LLAMA, as_in_version_4(rope_theta=20.0, rope_scaling=YARN, sliding_window=3)),
    "qwen3": ("Qwen3ForCausalLM", dict(LLAMA, head_dim=10, tie_word_embeddings=True, attention_bias=True)),
    "gemma3": ("Gemma3ForCausalLM", dict(GEMMA, final_logit_softcapping=2.0)),
    "gemma3-older": (
        "Gemma3ForCausalLM",
        GEMMA,
        as_in_version_4(rope_theta=90.0, rope_local_base_freq=5.0, rope_scaling=dict(rope_type="linear", factor=8.0), sliding_window_pattern=2),
    ),
    "gemma3-bidirectional": ("Gemma3TextModel", dict(GEMMA, use_bidirectional_attention=True, sliding_window=6)),
    "gpt2": ("GPT2LMHeadModel", dict(GPT2, n_inner=20, scale_attn_by_inverse_layer_idx=True)),
    "gpt2-sequences": ("GPT2ForSequenceClassification", dict(GPT2, num_labels=3, scale_attn_weights=False)),
    "vit": ("ViTModel", dict(VIT, intermediate_size=20, image_size=[20, 24], qkv_bias=False)),
    "vit-classes": ("ViTForImageClassification", dict(VIT, intermediate_size=20, image_size=[20, 24], num_labels=3)),
    "dinov2": ("Dinov2Model", dict(VIT, image_size=32, mlp_ratio=2, use_swiglu_ffn=True)),
    "dinov2-classes": ("Dinov2ForImageClassification", dict(VIT, image_size=12, mlp_ratio=1, num_labels=3, use_mask_token=False)),
    "resnet": ("ResNetModel", dict(RESNET, layer_type="basic", hidden_act="gelu", downsample_in_first_stage=True)),
    "resnet-classes": ("ResNetForImageClassification", dict(RESNET, num_labels=3, downsample_in_bottleneck=True)),
}

# Each is a case, and the settings of a PEFT adapter for it.
ADAPTERS = {
    "llama": dict(target_modules="all-linear", task_type="CAUSAL_LM"),
    "qwen3": dict(target_modules=["q_proj", "lm_head"], modules_to_save=["embed_tokens"], use_rslora=True, task_type="CAUSAL_LM"),
    "gpt2": dict(target_modules=["c_attn", "c_fc", "wte"], fan_in_fan_out=True, task_type="CAUSAL_LM"),
    "bert-sequences": dict(target_modules=["query", "value"], bias="all", task_type="SEQ_CLS"),
    "vit-classes": dict(target_modules=["q_proj", "fc2", "projection"], modules_to_save=["classifier"]),
}
