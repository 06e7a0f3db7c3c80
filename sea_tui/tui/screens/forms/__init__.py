"""Fields and dialogs that the new-audit form and the results share."""
