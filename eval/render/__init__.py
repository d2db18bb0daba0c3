"""Scorecards and comparisons for people and for CI. Text from users and models stays text in each."""
