"""Arrays in, arrays out: base methods, metamapping, voting and the choice of k."""
