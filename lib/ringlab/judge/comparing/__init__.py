"""Comparing the function's results with the right ones, and explaining any difference."""
