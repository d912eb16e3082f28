"""Races in memory, with their people, bots and deals."""
