"""The commands: their options and messages."""
