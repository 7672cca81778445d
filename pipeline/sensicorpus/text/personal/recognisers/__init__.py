"""The kinds that patterns can find. Each module lists its own in RECOGNISERS."""
