"""Invitations, fresh links and digests."""
