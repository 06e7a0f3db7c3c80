"""Hugging Face models that run in the engine's own process."""
