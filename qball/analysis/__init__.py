"""Questions asked of a library and a model together."""
