"""Players, open races and everything around them, apart from sockets."""
