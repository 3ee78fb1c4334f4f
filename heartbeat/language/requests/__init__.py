"""Finding requests in the user's words. Acting wrongly is worse than not acting."""
