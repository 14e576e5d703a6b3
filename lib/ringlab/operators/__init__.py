"""What tricks are made of: bilinear products, and linear maps written as loops."""
