"""Questions about pictures: from their labels, or by a generator that sees them."""
