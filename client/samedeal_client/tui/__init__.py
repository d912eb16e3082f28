"""The terminal client: `draw` paints a canvas, `pages` and `race` decide what, and `app` puts it on screen."""
