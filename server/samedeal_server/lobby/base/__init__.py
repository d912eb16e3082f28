"""What every other part works with: time, sessions, the journal, workers and allowances."""
