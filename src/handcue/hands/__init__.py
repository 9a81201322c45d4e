"""One typed track for each hand: its geometry, pairing and landmark recordings. No pixels."""
