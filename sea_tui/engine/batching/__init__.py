"""The batch tier: calls go out together, at half price, and may outlive their engine."""
