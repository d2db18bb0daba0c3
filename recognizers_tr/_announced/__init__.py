"""Values that only the words around them give away: a birth date looks like any date, a CVV like any number."""
