"""One file of instructions for each instruction set, and one that prints its routines."""
