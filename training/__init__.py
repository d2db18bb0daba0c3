"""The commands that train the models in the package. Not part of the wheel."""
