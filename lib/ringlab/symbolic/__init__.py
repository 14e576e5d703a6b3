"""Integers and machine words that depend on unknown inputs, held exactly and with proved ranges.

Every operation here is exact: its result equals the true result for all inputs, and lies in the
range that it carries. The searches in `ranges` and `division` decide only how tight a range is and
how plainly a result is written. A proof trusts this package.
"""
