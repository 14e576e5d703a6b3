"""The default kernel follows the host's instruction set."""

import pytest

from ringlab import Ring
from ringlab.kernels import backends, catalogue


@pytest.mark.parametrize("small", [False, True])
@pytest.mark.parametrize("name", ["sntrup761", "ntruhps2048677", "ntruhrss701", "kyber768"])
def test_an_arm_host_takes_the_cortex_a72s_default(name, small, monkeypatch):
    monkeypatch.setitem(backends.BACKENDS, "host", backends.NEON)
    ring = Ring(name)
    default = catalogue.default_name(ring, "host", small)
    assert default == catalogue.default_name(ring, "cortex-a72", small)
    assert default == catalogue.PLANNED or catalogue.is_tuned(default, ring, "host", small)
