"""Times openaclnn beside PyTorch, NumPy and the raw speed of memory. Run it with scripts/bench."""
