"""Writing a mail, and handing it to the mail server."""
