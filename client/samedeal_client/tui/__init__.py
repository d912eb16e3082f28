"""The terminal client: `draw` paints a canvas, `pages` decide what to paint, and `app` puts it on screen."""
