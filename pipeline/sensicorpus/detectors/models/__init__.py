"""The detectors. Every module here lists its own in MODELS, and imports torch or scikit-learn only to use them."""
