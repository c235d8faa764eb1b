"""Reading typed answers: cleaning, then tokens, expressions, regions and the whole answer."""
