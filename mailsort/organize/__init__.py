"""The use cases that every front end shares. Knows nothing of terminals."""
