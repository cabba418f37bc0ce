"""A training step and some generation with tiny, random models of well-known architectures."""

import pytest
import torch
import transformers

from .comparison import gradients_of, like_the_cpu

_SIZES = {
    "hidden_size": 32,
    "intermediate_size": 48,
    "num_hidden_layers": 2,
    "num_attention_heads": 4,
}
_TEXT = _SIZES | {"vocab_size": 60, "pad_token_id": 0, "bos_token_id": 1, "eos_token_id": 2}
_DECODER = _TEXT | {"num_key_value_heads": 2, "head_dim": 8}
_STAGES = {"hidden_sizes": [8, 16], "depths": [1, 1], "num_stages": 2}
_WHISPER = {
    f"{side}_{name}": size
    for side in ("encoder", "decoder")
    for name, size in (("layers", 1), ("attention_heads", 2), ("ffn_dim", 32))
} | {"d_model": 16, "num_mel_bins": 8, "max_source_positions": 10, "decoder_start_token_id": 1}


def text():
    tokens = torch.randint(3, 60, (3, 11))
    mask = (torch.arange(11) < torch.tensor([[11], [8], [5]])).long()
    return {"input_ids": tokens, "attention_mask": mask, "labels": tokens.clone()}


def images():
    return {"pixel_values": torch.randn(4, 3, 32, 32), "labels": torch.tensor([0, 1, 1, 0])}


def speech():
    return {"input_features": torch.randn(2, 8, 20), "labels": torch.randint(3, 60, (2, 5))}


ARCHITECTURES = {
    "LlamaForCausalLM": (_DECODER, text),
    "Qwen3ForCausalLM": (_DECODER, text),
    "Gemma2ForCausalLM": (_DECODER | {"sliding_window": 4}, text),
    "MixtralForCausalLM": (_DECODER | {"experts_implementation": "eager"}, text),
    "GPTNeoXForCausalLM": (_TEXT, text),
    "BloomForCausalLM": (_TEXT, text),
    "BertForMaskedLM": (_TEXT, text),
    "T5ForConditionalGeneration": (
        _TEXT | {"d_ff": 48, "num_decoder_layers": 2, "decoder_start_token_id": 0},
        text,
    ),
    "WhisperForConditionalGeneration": (_WHISPER | {"vocab_size": 60, "pad_token_id": 0}, speech),
    "ViTForImageClassification": (_SIZES | {"image_size": 32, "patch_size": 8}, images),
    "SwinForImageClassification": (
        {"image_size": 32, "embed_dim": 8, "depths": [2, 1], "num_heads": [2, 2], "window_size": 4},
        images,
    ),
    "ConvNextForImageClassification": (_STAGES, images),
    "ResNetForImageClassification": (_STAGES | {"embedding_size": 8}, images),
    "MobileNetV2ForImageClassification": ({"depth_multiplier": 0.25}, images),
}


def prepared(name, device):
    """The model, without dropout, and its inputs."""
    settings, draw = ARCHITECTURES[name]
    torch.manual_seed(0)
    kind = getattr(transformers, name)
    model = kind(kind.config_class(**settings)).eval()
    return model.to(device), {key: value.to(device) for key, value in draw().items()}


@pytest.mark.parametrize("name", ARCHITECTURES)
def test_gradients(name):
    def step(device):
        model, inputs = prepared(name, device)
        loss = model(**inputs).loss
        loss.backward()
        return {"loss": loss.detach(), **gradients_of(model)}

    like_the_cpu()(step)()


@pytest.mark.parametrize("name", ["LlamaForCausalLM", "T5ForConditionalGeneration"])
def test_beam_search(name):
    def search(device):
        model, inputs = prepared(name, device)
        options = {"num_beams": 3, "max_new_tokens": 5, "no_repeat_ngram_size": 2}
        return {"tokens": model.generate(inputs["input_ids"], **options)}

    like_the_cpu()(search)()
