"""Views that draw line by line, and send the terminal only the lines that changed."""
