"""Plants weak topics in a base, and sees which of them the product's own search confirms."""
