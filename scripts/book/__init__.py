"""The book: the notebooks and the manual as one site that needs no network."""
