"""Running the program on each target, and tracing what its calls do."""
