"""What the user's function must do, from the options, its prototype and its polymul.h."""
