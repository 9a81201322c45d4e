"""From described examples to a classifier: vocabulary, fusion, SVM and rejection."""
