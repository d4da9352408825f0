"""The daemon that files mail as it arrives."""
