"""What outside programs are told of a study: its feed of events, and the webhooks that get the same."""
