"""Folders, layouts, file names, syncers and the one move. Knows nothing of message contents."""
