"""One page for each thing that a player can be doing outside a race."""
