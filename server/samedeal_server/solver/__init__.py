"""Search, bots and analysis. Pure; the server runs it in worker processes."""
