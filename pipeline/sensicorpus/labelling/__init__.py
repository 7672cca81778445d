"""From documents' labels to sentences' labels, groups and splits."""
