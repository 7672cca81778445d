"""What the recipes of the parser and of the name tagger share. Needs torch."""
