"""The local pages, on one small server: annotation, adjudication, review, and trying detectors."""
