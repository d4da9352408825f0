"""The classifier, rules and reasons that decide where new mail goes."""
