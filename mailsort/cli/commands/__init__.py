"""One module for each command, which defines it under the same name."""
