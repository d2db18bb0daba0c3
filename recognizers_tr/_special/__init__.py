"""What the special categories share: words found through inflection, and whether one is said of a person."""
