"""The methods, each a list of cues with a weighting rule."""
