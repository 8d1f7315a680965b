"""Names, sentences and values as people type and read them."""
