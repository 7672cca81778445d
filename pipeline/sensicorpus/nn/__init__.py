"""The kernels, and the one BERT encoder that all of our models share."""
