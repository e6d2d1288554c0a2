"""A drawn play: where it starts, its times and routes, what a defense gives up to it, and its real kin."""
