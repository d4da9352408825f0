"""The default method's embedding, members and confidence."""
