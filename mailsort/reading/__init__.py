"""From bytes to a small typed message. Knows nothing of folders."""
