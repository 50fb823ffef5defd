"""What all reports share: their JSON, their tables as text, and their view in a notebook."""
