"""The three recipes, fitting and predicting, and the model file."""
