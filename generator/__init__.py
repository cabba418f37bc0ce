"""Writes all that follows from the operators' spec and from the runtime's headers."""
