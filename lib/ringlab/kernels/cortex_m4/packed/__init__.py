"""Toom–Cook and Toeplitz products modulo a power of two, with two coefficients to a register."""
