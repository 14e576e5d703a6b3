"""The tricks, one to a file. Each turns a product into steps, or says why it cannot.

`step.py` defines what a trick returns, and `split.py` is the simplest one to read first. `layers`,
`butterflies`, `trinomials`, `fold` and `schemes` hold what several tricks share.
"""
