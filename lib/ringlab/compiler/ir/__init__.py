"""The intermediate form: loops of instructions on values that carry their ranges."""
