"""Background jobs: downloads, imports and scoring, and the tray that shows them on every page."""
