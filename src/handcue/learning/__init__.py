"""From described examples to a classifier: fusion, SVM and rejection."""
