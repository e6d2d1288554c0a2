"""The parts of the What-if page. Every number comes from `qball.analysis`."""
