"""Writes the generated layers of the Python, Rust and Julia packages from the public headers."""
