"""Planning, playing and storing a run."""
