"""The socket shell: websocket connections and HTTP routes."""
