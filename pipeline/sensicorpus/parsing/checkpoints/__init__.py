"""Convert benepar's checkpoints for the engine. Needs torch, benepar and onnx."""
