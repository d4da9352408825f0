"""From bytes to a small typed message and its terms. Knows nothing of folders."""
