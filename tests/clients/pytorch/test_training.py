"""Small models in training."""

import copy

import torch
import torch.nn.functional as F
from torch import nn

from .comparison import gradients_of, like_the_cpu, weights_of


@like_the_cpu()
def test_mlp(device):
    torch.manual_seed(0)
    start = nn.Sequential(
        nn.Linear(16, 32), nn.ReLU(), nn.Linear(32, 32), nn.Tanh(), nn.Linear(32, 4)
    )
    x, labels, targets = (
        t.to(device) for t in (torch.randn(64, 16), torch.randint(4, (64,)), torch.randn(64, 4))
    )
    results = {}
    for loss_of, wanted in ((F.cross_entropy, labels), (F.mse_loss, targets)):
        model = copy.deepcopy(start).to(device)
        optimiser = torch.optim.Adam(model.parameters(), lr=0.01)
        losses = []
        for _ in range(10):
            optimiser.zero_grad()
            loss = loss_of(model(x), wanted)
            loss.backward()
            optimiser.step()
            losses.append(loss.item())
        results.update(
            {loss_of.__name__: torch.tensor(losses), **weights_of(model, loss_of.__name__)}
        )
    return results


class Block(nn.Module):
    def __init__(self, width, heads, dropout):
        super().__init__()
        self.heads, self.dropout = heads, dropout
        self.norm1, self.norm2 = nn.LayerNorm(width), nn.LayerNorm(width)
        self.qkv, self.project = nn.Linear(width, 3 * width), nn.Linear(width, width)
        self.feed = nn.Sequential(
            nn.Linear(width, 4 * width), nn.GELU(), nn.Linear(4 * width, width)
        )
        self.drop = nn.Dropout(dropout)

    def forward(self, x):
        parts = self.qkv(self.norm1(x)).chunk(3, dim=2)
        q, k, v = (part.unflatten(2, (self.heads, -1)).transpose(1, 2) for part in parts)
        mixed = F.scaled_dot_product_attention(q, k, v, dropout_p=self.dropout, is_causal=True)
        x = x + self.drop(self.project(mixed.transpose(1, 2).flatten(2)))
        return x + self.drop(self.feed(self.norm2(x)))


class GPT(nn.Module):
    def __init__(self, dropout, words=50, width=32):
        super().__init__()
        self.words, self.places = nn.Embedding(words, width), nn.Embedding(16, width)
        self.blocks = nn.Sequential(
            Block(width, 2, dropout), Block(width, 2, dropout), nn.LayerNorm(width)
        )
        self.head = nn.Linear(width, words, bias=False)

    def forward(self, tokens):
        places = torch.arange(tokens.size(1), device=tokens.device)
        return self.head(self.blocks(self.words(tokens) + self.places(places)))


def train_gpt(device, dropout=0.0, bf16=False, steps=3):
    torch.manual_seed(0)
    model, text = GPT(dropout).to(device), torch.randint(50, (4, 13)).to(device)
    optimiser = torch.optim.AdamW(model.parameters(), lr=0.003)
    losses, gradients = [], None
    for _ in range(steps):
        optimiser.zero_grad()
        with torch.autocast(device, torch.bfloat16, enabled=bf16):
            loss = F.cross_entropy(model(text[:, :-1]).flatten(0, 1), text[:, 1:].flatten())
        loss.backward()
        gradients = gradients or gradients_of(model)
        nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimiser.step()
        losses.append(loss.item())
    return {"losses": torch.tensor(losses), **gradients}


@like_the_cpu()
def test_gpt(device):
    return train_gpt(device)


@like_the_cpu(2e-2)
def test_gpt_bf16(device):
    return train_gpt(device, bf16=True)


@like_the_cpu()
def test_gpt_dropout(device):
    losses = train_gpt(device, dropout=0.1, steps=12)["losses"]
    x = torch.ones(20000, device=device, requires_grad=True)
    y = F.dropout(x, 0.25)
    y.sum().backward()
    y, gradient = y.detach().cpu(), x.grad.cpu()
    return {
        "learns": losses[-1] < losses[0] - 0.5,
        "share dropped": ((y == 0).float().mean() - 0.25).abs() < 0.02,
        "scale": y.max(),
        "one mask": torch.tensor(torch.allclose(y, gradient)),
    }


@like_the_cpu()
def test_transformer_encoder(device):
    torch.manual_seed(0)
    layer = nn.TransformerEncoderLayer(32, 2, 64, dropout=0.0, activation="gelu", batch_first=True)
    model = nn.TransformerEncoder(layer, 2, enable_nested_tensor=False).to(device)
    x, target = torch.randn(4, 12, 32).to(device), torch.randn(4, 12, 32).to(device)
    padding = (torch.arange(12) >= torch.tensor([[12], [9], [7], [12]])).to(device)
    y = model(x, src_key_padding_mask=padding)
    F.mse_loss(y, target).backward()
    return {"output": y.detach(), **gradients_of(model)}
