"""From a strategy's passes to operations on whole vectors, at addresses in memory."""
