"""Ways to describe a gesture, one a file."""
