"""ACC21's multipliers for sntrup761 and a ternary b that stay modulo q, in signed 16-bit halfwords.

`MixedRadix` makes the kernels `mixed-radix-1530`, `mixed-radix-1620` and our `mirrored-1530`, and
`Toom` makes `toom`. Each takes the strategy of its name, and gives a `Multiplier`, whose `source()`
is the kernel. The stages are the paper's own, so that chapter 39 can set them beside its tables.
The compiler's code for these chains is a little slower, except at length 1620, where it is faster.
Numbers of algorithms, sections and appendices in this package are those of ACC21.

A product by a constant goes into a 32-bit sum here, which is reduced only if its range demands it.
`radix_2_ntt` instead reduces every such product at once, and `wrapping` has no ranges to follow.

`body`         records instructions, each with the worst case of its result.
`loops`        gives them registers, loops and tables.
`butterflies`  has the butterflies of the transforms, and `products` the base products.
`routines`     joins the functions into a kernel.
"""
