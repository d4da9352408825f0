"""Learning from a few answers: arrays in, arrays out."""
