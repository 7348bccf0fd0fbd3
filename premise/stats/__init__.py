"""Each test, interval and correction, once. Nothing here knows of texts."""
