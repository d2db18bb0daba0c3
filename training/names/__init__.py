"""Trains the models of words, names and addresses in `recognizers_tr/models/`."""
