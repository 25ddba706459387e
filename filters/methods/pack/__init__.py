"""The methods that follow a `Pack`."""
