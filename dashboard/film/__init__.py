"""Film in Replay: editing a playlist's entry, the user's own video, and Sportscode XML."""
