"""The compiler: from a strategy and its schedule to routines for an instruction set.

`compiling.compiled` is the entry point, and runs the passes in their order. `lowering` turns the
strategy into operations on vectors. `merging` joins those into merged passes, each of which goes
over memory once, and `storage` places their arrays. `emission` records each merged pass as a
routine of `ir`, with a range for every value. `allocation` and `ordering` then fit its instructions
to one of the `machines`.

A *bound* is always one on absolute values, and tables of addresses, constants and bounds are NumPy
arrays. Chapter 37 of the course does each of the compiler's jobs by hand.
"""
