"""The live court. Its JavaScript, in `web/`, draws and handles input; every number comes from Python."""
