"""Philox4x32-10 in NumPy, from its paper: the reference for the random operators."""

import numpy as np

_WORD = 0xFFFFFFFF


def block(counter, key):
    """Four words from four and two. Each may be an array."""
    a, b, c, d = (np.asarray(word, np.uint64) for word in counter)
    for turn in range(10):
        key0, key1 = (key[0] + turn * 0x9E3779B9) & _WORD, (key[1] + turn * 0xBB67AE85) & _WORD
        first, second = a * 0xD2511F53, c * 0xCD9E8D57
        a, b, c, d = second >> 32 ^ b ^ key0, second & _WORD, first >> 32 ^ d ^ key1, first & _WORD
    return np.stack([a, b, c, d], axis=-1).astype(np.uint32)


def _halves(number):
    return number & _WORD, number >> 32 & _WORD


def words(seed, offset, count):
    numbers = np.arange(-(-count // 4), dtype=np.uint64)
    return block((*_halves(numbers), *_halves(offset)), _halves(seed)).reshape(-1)[:count]
