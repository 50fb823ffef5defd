"""One reader a format. Each turns a source into sheets, and leaves their meaning to `columns`."""
