"""The parts that screens draw with. They decide nothing."""
