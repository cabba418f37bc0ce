"""The five operators with a page, beside PyTorch, NumPy and the raw speed of memory."""
