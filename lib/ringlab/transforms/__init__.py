"""The tricks, one to a file. Each turns a product into steps, or says why it cannot."""
