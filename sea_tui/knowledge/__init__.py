"""Knowledge bases: readers, passages, embedding and retrieval."""
