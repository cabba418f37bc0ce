"""For each file of spec/, a sampler for each operator that is no member of a family.

A sampler has the operator's name in snake case. It draws the arguments of a valid call on
`case.dtype`, and says what it should write, most easily with `reference.complete`.
"""
