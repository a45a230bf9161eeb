"""The arithmetic in the matrix products of one example's forward and backward pass, for speed.py.

It counts only what Headroom does, and nothing that it does twice: no padding, no key that a causal query cannot see,
and beyond the last layer's first projection no row that the head does not read.
"""

PASSES = 3  # each product has two more for its gradients


def stack_flops(tokens: int, width: int, layers: int, *, read: int, causal: bool = False) -> float:
    """`read` of the last layer's rows are wanted."""

    def layer(rows: int) -> float:
        pairs = rows * tokens - (rows * (rows - 1) / 2 if causal else 0)
        return 2 * (3 * tokens * width**2 + 9 * rows * width**2 + 2 * pairs * width)

    return PASSES * ((layers - 1) * layer(tokens) + layer(read))


def ast_flops(_seconds: float) -> float:
    return stack_flops(602, 768, 12, read=2)


def biogpt_flops(tokens: int) -> float:
    return stack_flops(tokens, 1024, 24, read=1, causal=True)


def wav2vec2_flops(seconds: float) -> float:
    frames, channels, flops = round(seconds * 16_000), 1, 0.0
    for kernel, stride in zip((10, 3, 3, 3, 3, 2, 2), (5, 2, 2, 2, 2, 2, 2), strict=True):
        frames = (frames - kernel) // stride + 1
        flops += 2 * frames * kernel * channels * 512
        channels = 512
    flops += 2 * frames * 768 * (512 + 48 * 128)  # the projection, and the convolution that stands in for positions
    return PASSES * flops + stack_flops(frames, 768, 12, read=frames)
