"""What people do with a project besides building it: set it up, annotate, review, scan and publish."""
