"""One desk for each kind of request."""
