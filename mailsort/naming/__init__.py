"""Mutual information, phrases and folder names."""
