"""Records and reports as terminal drawings, CSV and HTML."""
