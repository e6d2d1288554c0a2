"""The tabs of the Games page."""
