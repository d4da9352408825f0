"""Hands the sorting to other programs: a Sieve script for the server, and tags for notmuch."""
