"""The cues of the default method. Each describes many windows of one timeline at once."""
