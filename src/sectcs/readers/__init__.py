"""From a user's files to one corpus of texts and labels."""
