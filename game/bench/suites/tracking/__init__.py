"""`bench tracking`: how closely each filter follows a bot that nobody hunts."""
