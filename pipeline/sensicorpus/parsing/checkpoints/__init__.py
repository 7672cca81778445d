"""Convert benepar's checkpoints for the engine. Needs torch and benepar."""
