"""What a release holds and how it is written, described and checked."""
