"""One module for each chapter. Each public function makes an `Exercise` from a `Random`.

An exercise's name is part of its seed, and the chapters store the numbers that `SEED = 1` draws. So
refresh a chapter after you rename one of its exercises, or change the order of the draws.
"""
