"""What QEMU is told, wherever it runs a program for the Cortex-A72."""

PROCESSOR = "-cpu", "cortex-a72", "-seed", "1"
"""With a fixed seed and an empty environment, addresses and the contents of the stack repeat."""
