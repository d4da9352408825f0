"""Keeping a Maildir organized: destinations, new mail and corrections."""
