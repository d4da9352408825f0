"""Ways in for mail that is not in a Maildir yet."""
