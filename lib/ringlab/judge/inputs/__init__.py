"""The operands that the function is called on."""
