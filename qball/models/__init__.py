"""The next-action model, the critic and actor, and the bundle that stores them."""
