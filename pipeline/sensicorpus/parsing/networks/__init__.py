"""The parsers' networks: from a batch of sentences' subwords to the scores of their spans and their tags."""
