"""Simulated runs on a page: the queue that computes them, and the viewer that shows them."""
