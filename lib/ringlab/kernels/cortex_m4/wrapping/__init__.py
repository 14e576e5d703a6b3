"""Writes Cortex-M4 code for coefficients that wrap modulo 2¹⁶, two to a register.

It makes no kernel by itself: `tmvp` and `lanes` build theirs with it. Nothing can overflow here, so
unlike `modulo_4591` it follows no ranges. Its code is mostly straight-line, and what it optimises
is the order of the loads, which cost less in runs.

`block`     takes expressions on words, and gives instructions with their registers.
`function`  makes functions of blocks, with their frames, loops and calls.
`points`    has Toom's evaluation and interpolation, and their transposes.
`layers`    has the formulas of the smaller products, and runs them depth first.
`leaves`    has the schoolbook products.
"""
