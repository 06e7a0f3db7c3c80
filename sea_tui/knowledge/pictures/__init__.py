"""Collections of pictures with labels or captions: finding, cleaning and comparing them."""
