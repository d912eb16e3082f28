"""What a person needs beyond the library, with or without a screen: an identity, a server, and words."""
