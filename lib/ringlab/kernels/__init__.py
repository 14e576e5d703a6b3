"""From a strategy to source code, and from there to something that can be called."""

from ringlab.kernels.kernel import Kernel
from ringlab.kernels.transform import Transform

__all__ = ["Kernel", "Transform"]
