"""A transform for schemes that transmit its values, with the roots, order and scale fixed."""

from ringlab.kernels.transform.transform import Transform

__all__ = ["Transform"]
