"""What a player stores: settings, progress and replays."""
