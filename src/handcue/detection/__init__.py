"""Telling a gesture that is meant from ordinary movement: learnt scores, thresholds and one decoder."""
