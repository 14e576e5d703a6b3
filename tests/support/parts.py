"""Calling a kernel's parts one by one, as a scheme would."""

from ringlab.targets.library import Call


def sum_of_products(kernel, a, b):
    """Σ a[i]·b[i], with one transform back."""
    buffers, calls = kernel._buffers(a[0], b[0]), []
    for i, (u, v) in enumerate(zip(a, b, strict=True)):
        buffers |= {f"a{i}": kernel._padded(u), f"b{i}": kernel._padded(v)}
        calls += [
            Call("polymul_forward_a", ["a_hat", f"a{i}"]),
            Call("polymul_forward_b", ["b_hat", f"b{i}"]),
            Call("polymul_accumulate" if i else "polymul_multiply", ["c_hat", "a_hat", "b_hat"]),
        ]
    return kernel._library.run([*calls, Call("polymul_inverse", ["c", "c_hat"], 2)], buffers)["c"]
