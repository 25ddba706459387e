"""Methods that see a whole sequence at once: hindsight, the best path, and learning."""
