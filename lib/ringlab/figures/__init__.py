"""Pictures. `style` has the one look that they share; the other modules draw with it."""
