"""What `scan` and `review` use by default: which documents are sensitive, where in them, and with what recall."""
