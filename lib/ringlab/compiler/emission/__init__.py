"""From merged operations to routines: their loops, their arithmetic and their reductions."""
