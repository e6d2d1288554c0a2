"""The Draw page. Its JavaScript, in `components/web/draw/`, draws; times and numbers come from Python."""
