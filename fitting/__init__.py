"""Fitting the parameters that handcue ships: ordinary hand movement, and the built-in models."""
