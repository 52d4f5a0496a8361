"""What a finished model is, whether it can be trained again, and how two differ."""
