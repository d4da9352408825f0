"""The IMAP server behind a syncer: consent, signing in, moving, and running the syncer."""
