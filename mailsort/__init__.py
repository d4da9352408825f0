"""mailsort makes a Maildir organize itself."""
