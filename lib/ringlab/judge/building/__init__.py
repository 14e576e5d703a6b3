"""Compiling the user's sources, and linking them into a program that calls the function."""
