"""What lasts: the schema, the journal, and queries. Blocking; never called on the event loop."""
