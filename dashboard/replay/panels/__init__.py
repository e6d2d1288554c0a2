"""What stands beside Replay's court: find, plays like this, review and playlists, and their dialogs."""
