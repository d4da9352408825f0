"""One Maildir with its settings, state and messages: what every use case starts from."""
