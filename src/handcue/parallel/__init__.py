"""Doing the same work on many clips, in local processes or on a Dask cluster."""
