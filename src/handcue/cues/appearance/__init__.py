"""What the key frames look like: one descriptor a file."""
