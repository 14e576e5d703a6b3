"""A tuned kernel for any ring, from tuned kernels for the rings that its chain leads to."""

from ringlab.kernels.composed.kernel import composed

__all__ = ["composed"]
