"""The lecture: scenes that teach filtering from a clicker, drawn from the real filters."""
