"""The web application: thin routes, the socket protocol and sign-in."""
