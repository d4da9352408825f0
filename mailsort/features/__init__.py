"""From messages to arrays: what clustering, naming and filing all work on."""
