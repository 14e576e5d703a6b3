"""From a strategy to source code, and from there to something that can be called."""

from ringlab.kernels.kernel import Kernel

__all__ = ["Kernel"]
