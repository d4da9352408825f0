"""The parts that more than one screen is built from."""
