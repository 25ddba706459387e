"""Episodes, scores, experiments and students' filters. No pygame."""
