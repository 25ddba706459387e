"""What runs in the process that holds a student's code. It starts quickly: no numba here."""
