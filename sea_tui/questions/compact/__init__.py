"""The prompts for models that charge: several things a call, and little written back."""
