"""One reader a format, each of which hands over a `RawTable`."""
