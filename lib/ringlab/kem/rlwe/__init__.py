"""What Kyber and NewHope share: a transform whose values are transmitted, and their encodings."""
