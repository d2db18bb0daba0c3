"""Reading runs of digits and number words, and the words around them."""
