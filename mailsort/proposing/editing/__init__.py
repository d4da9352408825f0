"""Reviewing a proposal. Every edit is a function from one proposal to the next."""
