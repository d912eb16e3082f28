"""Being in a race: `page` follows it, and hands each stage to `lobby`, `table`, `watch` or `result`."""
