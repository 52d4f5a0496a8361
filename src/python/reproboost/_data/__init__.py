"""What a user passes, be it a table or a model, as ``_native`` takes it."""
