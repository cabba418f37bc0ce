"""Rewords the texts of the spec for Julia's types, words and column-major order."""

import re
from collections.abc import Collection

from ..model import snake_case
from ..spec import in_words
from .julia_forms import parameter_name

_TYPES = {
    "BOOL": "Bool",
    "FLOAT": "Float32",
    "FLOAT16": "Float16",
    "BF16": "BFloat16",
    "DOUBLE": "Float64",
    "COMPLEX64": "ComplexF32",
    "COMPLEX128": "ComplexF64",
    **{f"INT{bits}": f"Int{bits}" for bits in (8, 16, 32, 64)},
    **{f"UINT{bits}": f"UInt{bits}" for bits in (8, 16, 32, 64)},
}
_TYPE = rf"\b(?:{'|'.join(_TYPES)}|HIFLOAT8|FLOAT[48]_\w+)\b"

#: Patterns and their replacements, in order.
_IN_PROSE = (
    (r" Casts of 8-bit floats are not implemented\.", ""),
    (r" It may be expanded, with strides of 0\.", ""),
    (r", read at the launch", ""),
    (r"broadcast and promoted as in PyTorch", "broadcast as in Base, and promoted as in PyTorch"),
    (r"all have the same one of", "each have one of"),
    (r"and all of one type that they", "and of types that they"),
    (r"row-major", "column-major"),
    (r"the last first", "in order"),
    (r"before the padded ones", "after the padded ones"),
    (r"\blast( two| three)? (axis|axes|extents?)\b", r"first\1 \2"),
    (r"\b(each|a) row\b", r"\1 sample"),
    (r"\[([A-Z]), ([A-Z])\]", r"`(\1, \2)`"),
    (r"\[([A-Z])\]", r"`(\1,)`"),
    (r"\b([Aa]) tensor", r"\1n array"),
    (r"\btensor", "array"),
    (r"\bTensor", "Array"),
    (r"\b([Aa])n axis", r"\1 dimension"),
    (r"\baxis\b", "dimension"),
    (r"\baxes\b", "dimensions"),
    (r"\bshaped like\b", "of the size of"),
    (r"\bshape(s?)\b", r"size\1"),
    (r"\bNULL\b", "`nothing`"),
)
_IN_CODE = (
    (r" (\^|xor) ", " ⊻ "),
    (r" @ ", " * "),
    (r" and ", " && "),
    (r" or ", " || "),
    (r"\bnot ", "!"),
    (r"\binf\b", "Inf"),
    (r"\|(\w[^|]*)\|", r"abs(\1)"),
    (r"\bpow\((\w+), (\w+)\)", r"\1^\2"),
    (r"\batan2\(", "atan("),
)


def _substituted(text: str, rules: tuple[tuple[str, str], ...]) -> str:
    for pattern, replacement in rules:
        text = re.sub(pattern, replacement, text)
    return text


def _types(listed: re.Match[str]) -> str:
    return in_words(f"`{_TYPES[name]}`" for name in re.findall(_TYPE, listed[0]) if name in _TYPES)


def reworded(text: str, parameters: Collection[str], operators: Collection[str]) -> str:
    """`parameters` and `operators` are names as in the spec."""

    def parameter(word: re.Match[str]) -> str:
        return parameter_name(word[0]) if word[0] in parameters else word[0]

    def operator(word: re.Match[str]) -> str:
        return f"`{snake_case(word[1])}!`" if word[1] in operators else word[0]

    def in_code(code: str) -> str:
        return _substituted(re.sub(r"\w+", parameter, code), _IN_CODE)

    def in_prose(prose: str) -> str:
        prose = re.sub(r"(?:aclnn|(?<=[a-z] )|(?<=^As ))([A-Z]\w+)(?:\(\))?", operator, prose)
        prose = _substituted(prose, _IN_PROSE)
        return re.sub(rf"{_TYPE}(?:(?:, {_TYPE})* and {_TYPE})?", _types, prose)

    pieces = text.split("`")
    return "`".join((in_code if i % 2 else in_prose)(piece) for i, piece in enumerate(pieces))
