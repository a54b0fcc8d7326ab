"""An event and some trees to a verdict. It changes nothing, and keeps nothing between events."""
