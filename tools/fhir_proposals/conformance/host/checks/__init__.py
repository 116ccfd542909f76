"""The checks of a Review host, a module for each part of the guide."""
