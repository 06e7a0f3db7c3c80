"""The screens, each with the panes and dialogs that are its own."""
