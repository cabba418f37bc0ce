"""The parameter shapes of two well-known networks."""

Shape = tuple[int, ...]


def resnet50() -> list[Shape]:
    """The 161 parameters of ResNet-50 (25,557,032 elements)."""

    def conv_bn(c_out: int, c_in: int, kernel: int) -> list[Shape]:
        return [(c_out, c_in, kernel, kernel), (c_out,), (c_out,)]

    shapes, c_in = conv_bn(64, 3, 7), 64
    for width, blocks in ((64, 3), (128, 4), (256, 6), (512, 3)):
        for block in range(blocks):
            shapes += conv_bn(width, c_in, 1) + conv_bn(width, width, 3)
            shapes += conv_bn(4 * width, width, 1)
            if block == 0:
                shapes += conv_bn(4 * width, c_in, 1)
            c_in = 4 * width
    return [*shapes, (1000, 2048), (1000,)]


def gpt2() -> list[Shape]:
    """The 148 parameters of GPT-2 small (124,439,808 elements)."""
    d = 768
    norm: list[Shape] = [(d,), (d,)]
    attention: list[Shape] = [(d, 3 * d), (3 * d,), (d, d), (d,)]
    mlp: list[Shape] = [(d, 4 * d), (4 * d,), (4 * d, d), (d,)]
    return [(50257, d), (1024, d), *(norm + attention + norm + mlp) * 12, *norm]
