"""The families of operators through the C ABI, beside PyTorch, on the shapes of real models."""
