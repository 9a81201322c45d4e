"""The local web page: record, teach and try gestures. Serving it needs the `ui` extra."""
