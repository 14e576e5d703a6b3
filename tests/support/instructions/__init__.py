"""Snippets of assembly, run both by ringlab's tables and by a machine that owes them nothing."""
