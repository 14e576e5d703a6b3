"""Building, running and metering code. Nothing here knows any mathematics."""
