"""A round: its rules, its truth, and the tracker that follows it."""
