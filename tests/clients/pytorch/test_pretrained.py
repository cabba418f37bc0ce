"""Small public models, which are downloaded."""

import torch
import torch.nn.functional as F
from transformers import AutoModelForCausalLM, AutoModelForMaskedLM, AutoTokenizer

from .comparison import like_the_cpu, weights_of
from .resnet import resnet18_model


def generate(device, name, dtype=torch.float32, **settings):
    tokenizer = AutoTokenizer.from_pretrained(name, padding_side="left")
    tokenizer.pad_token = tokenizer.eos_token
    model = AutoModelForCausalLM.from_pretrained(name, dtype=dtype).to(device)
    settings = {
        "max_new_tokens": 6,
        "do_sample": False,
        "pad_token_id": tokenizer.eos_token_id,
    } | settings
    torch.manual_seed(0)
    results = {}
    for prompts in (["The capital of France is"], ["One, two, three, four,", "Water is"]):
        inputs = tokenizer(prompts, return_tensors="pt", padding=True).to(device)
        out = model.generate(**inputs, return_dict_in_generate=True, output_logits=True, **settings)
        results.update(
            {("tokens", len(prompts)): out.sequences, ("logits", len(prompts)): out.logits[0]}
        )
    return results


@like_the_cpu()
def test_distilgpt2(device):
    return generate(device, "distilbert/distilgpt2")


@like_the_cpu()
def test_smollm2(device):
    return generate(device, "HuggingFaceTB/SmolLM2-135M-Instruct")


@like_the_cpu(5e-2)
def test_smollm2_bf16_sampled(device):
    sampling = {
        "do_sample": True,
        "temperature": 0.7,
        "top_k": 40,
        "top_p": 0.9,
        "repetition_penalty": 1.1,
        "max_new_tokens": 3,
    }
    results = generate(device, "HuggingFaceTB/SmolLM2-135M-Instruct", torch.bfloat16, **sampling)
    return {key: value for key, value in results.items() if key[0] == "logits"}


@like_the_cpu()
def test_distilbert(device):
    name = "distilbert/distilbert-base-uncased"
    texts = ["Paris is the [MASK] of France.", "Hello [MASK]."]
    inputs = AutoTokenizer.from_pretrained(name)(texts, return_tensors="pt", padding=True).to(
        device
    )
    with torch.no_grad():
        return {"logits": AutoModelForMaskedLM.from_pretrained(name).to(device)(**inputs).logits}


@like_the_cpu(1e-3)
def test_resnet18(device):
    model = resnet18_model().to(device)
    torch.manual_seed(0)
    images, labels = torch.randn(4, 3, 64, 64).to(device), torch.randint(1000, (4,)).to(device)
    with torch.no_grad():
        logits = model.eval()(images)
    optimiser = torch.optim.SGD(model.parameters(), lr=0.001, momentum=0.9)
    loss = F.cross_entropy(model.train()(images), labels)
    loss.backward()
    optimiser.step()
    return {"logits": logits, "loss": loss.detach(), **weights_of(model)}
