"""What the front ends show about a Maildir and its past."""
