"""Creation, arithmetic, reductions, indexing and random numbers."""

import torch

from .comparison import like_the_cpu


def characters(text):
    return torch.tensor(list(text.encode()))


@like_the_cpu(0)
def test_five_operators(device):
    torch.manual_seed(0)
    a, b = torch.randn(3, 4).to(device), torch.randn(3, 4).to(device)
    zeroed, put = torch.randn(3, 4).to(device), torch.randn(3, 4).to(device)
    copies = [torch.empty(3, 4, device=device) for _ in range(2)]
    zeroed[:, ::2].zero_()
    put.put_(
        torch.tensor([0, 5, 5]).to(device),
        torch.tensor([1.0, 2.0, 4.0]).to(device),
        accumulate=True,
    )
    torch._foreach_copy_(copies, [a, b])
    less = torch._foreach_sub([a, b], 0.5)
    return {
        "stack": torch.stack([a, b], -1),
        "zero": zeroed,
        "put": put,
        "copy": copies[1],
        "sub": less[1],
    }


@like_the_cpu()
def test_creation(device):
    torch.manual_seed(0)
    x = torch.randn(4, 6).to(device)
    return {
        "ones": torch.ones(3, device=device),
        "zeros": torch.zeros(2, 3, device=device),
        "full": torch.full((2, 3), 7, device=device),
        "arange": torch.arange(2, 20, 3, device=device),
        "linspace": torch.linspace(0, 1, 5, device=device),
        "eye": torch.eye(3, device=device),
        "literal": torch.tensor([[1, 2], [3, 4]], device=device),
        "casts": torch.cat(
            [(x * 9).to(t).float() for t in (torch.half, torch.bfloat16, torch.long, torch.bool)]
        ),
        "slice": x[1:, ::2].contiguous(),
        "transpose": x.t().contiguous(),
        "clone": x.clone(),
        "stack": torch.stack([x, x]),
        "repeat": x.repeat(2, 1),
        "item": torch.tensor(x[1, 2].item()),
        "print": characters(str(x).split("]]")[0]),
    }


@like_the_cpu()
def test_arithmetic(device):
    torch.manual_seed(0)
    x, y, row = (
        torch.randn(4, 6).to(device),
        torch.randn(4, 6).to(device),
        torch.randn(6).to(device),
    )
    n = torch.randint(1, 9, (4, 6)).to(device)
    z = x.clone()
    z += y
    z -= row
    z *= y
    z /= n
    z += 1
    z -= 2
    z *= 3
    z /= 4
    results = [
        x + y,
        x + 1,
        x - row,
        x - 1,
        1 - x,
        x * y,
        x * 2,
        x / n,
        x / 2,
        -x,
        x**2,
        x.abs(),
        z,
        n // 2,
        n % 3,
    ]
    results += [
        x.exp(),
        n.log(),
        n.sqrt(),
        n.rsqrt(),
        x.sin(),
        x.cos(),
        x.tanh(),
        x.sigmoid(),
        x.clamp(-1, 1),
    ]
    results += [torch.maximum(x, y), torch.minimum(x, y), x @ y.t()]
    results += [
        x == y,
        x != y,
        x < y,
        x <= y,
        x > y,
        x >= y,
        n == 3,
        n != 3,
        x < 0,
        x <= 0,
        x > 0,
        x >= 0,
    ]
    results += [
        (x > 0) & (y > 0),
        (x > 0) | (y > 0),
        ~(x > 0),
        torch.where(x > 0, x, y),
        x.isnan(),
        x.isfinite(),
    ]
    results += [torch.tensor(torch.equal(x, x)), torch.tensor(torch.allclose(x, y))]
    return dict(enumerate(results))


@like_the_cpu()
def test_reductions(device):
    torch.manual_seed(0)
    x = torch.randn(4, 6).to(device)
    results = [
        x.sum(),
        x.sum(1),
        x.mean(),
        x.mean(0, keepdim=True),
        x.max(),
        x.min(),
        *x.max(1),
        *x.min(1),
    ]
    results += [
        x.argmax(),
        x.argmin(1),
        x.std(),
        x.var(1),
        x.norm(),
        x.prod(1),
        x.cumsum(1),
        (x > 0).sum(),
    ]
    results += [(x > 0).any(), (x > 0).all(), x.softmax(1), *x.sort(1), *x.topk(2)]
    return dict(enumerate(results))


@like_the_cpu()
def test_indexing(device):
    torch.manual_seed(0)
    x = torch.randn(4, 6).to(device)
    rows, columns = (
        torch.tensor([2, 0, -1]).to(device),
        torch.tensor([[1], [0], [5], [2]]).to(device),
    )
    z = x.clone()
    z[0] = 1
    z[:, 1] = x[:, 2]
    z[rows] = x[:3] * 2
    z[z < -1] = 0
    results = [
        x[rows],
        x[:, rows],
        x[rows, rows],
        x[x > 0],
        z,
        x.index_select(1, columns[:, 0]),
        x.gather(1, columns),
    ]
    results += [
        x.scatter(1, columns, x),
        x.masked_fill(x > 0, 9),
        x.masked_select(x > 0),
        (x > 0).nonzero(),
    ]
    results += [x.tril(), x.triu(1), x.flip(0)]
    return dict(enumerate(results))


@like_the_cpu()
def test_random_numbers(device):
    def draw():
        torch.manual_seed(0)
        count = 20000
        uniform, normal = torch.rand(count, device=device), torch.randn(count, device=device)
        return (
            uniform,
            normal,
            torch.randint(3, 9, (count,), device=device),
            torch.randperm(50, device=device),
        )

    first, again = [t.cpu() for t in draw()], [t.cpu() for t in draw()]
    uniform, normal, integers, order = first
    return {
        "repeats": torch.tensor([torch.equal(a, b) for a, b in zip(first, again, strict=True)]),
        "advances": torch.tensor(not torch.equal(torch.rand(9, device=device).cpu(), uniform[:9])),
        "moments": torch.stack([uniform.mean() - 0.5, normal.mean(), normal.std() - 1]).abs()
        < 0.03,
        "range": torch.stack([integers.min(), integers.max()]),
        "permutation": order.sort().values,
    }
