"""How the picture changes from one key frame to the next: one descriptor a file."""
