"""The rules of each calling convention, and the checks that a function keeps them."""
