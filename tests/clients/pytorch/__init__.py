"""Runs the unmodified torch-npu on the library. `scripts/test torch_npu` sets that up."""
