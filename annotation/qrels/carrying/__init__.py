"""Labels that pass from the text that was judged to another passage, with nobody asked."""
