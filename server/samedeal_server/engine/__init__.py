"""The rules of the games: cards, deals, positions and replays. Pure."""
