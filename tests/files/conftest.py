"""The fixture that both the forms and the refusals use."""

import warnings

import pytest

from ringlab.files import read_coefficients
from ringlab.files.text import Overlooked


@pytest.fixture
def read(tmp_path):
    """Reads a file with this content modulo 4591, and keeps the warnings in `read.skipped`."""

    def read(content, q=4591, hexadecimal=False):
        path = tmp_path / "a.txt"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        with warnings.catch_warnings(record=True, action="always", category=Overlooked) as caught:
            values = read_coefficients(path, q, hexadecimal)
        read.skipped = [str(one.message).removeprefix(f"{path}, ") for one in caught]
        return values

    return read
