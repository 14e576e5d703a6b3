"""Building, running and metering code. Nothing here knows any mathematics.

Each target has a class that follows `library.Library`: it takes source files, and runs or measures
their functions. They are `host.Host`, `cortex_m4.CortexM4`, `cortex_a72.CortexA72` and `avr.Avr`.
The last three run under a *meter*, a small program from native/ that counts cycles and writes a
report, which `metering` turns into a `Measurement`. docs/measurements.md says how far to trust one.
"""
