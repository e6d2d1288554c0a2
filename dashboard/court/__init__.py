"""The live court. Its JavaScript, in `components/web/court/`, draws; every number comes from Python."""
