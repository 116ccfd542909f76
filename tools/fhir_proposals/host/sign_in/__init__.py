"""How a reviewer comes by a session on the pages, and how that is kept."""
