"""SQLite: the cache, which may be deleted, and the state, which must last."""
