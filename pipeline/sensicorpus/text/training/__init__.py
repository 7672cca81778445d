"""How the prose model is trained. Nothing here is needed to run it."""
