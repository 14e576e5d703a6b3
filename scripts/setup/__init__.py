"""Set up whatever is missing. `make` starts this through scripts/setup.sh.

All but tools.py, needs.py and debian.py runs on the system's Python, from 3.8 on, with no packages.
"""
