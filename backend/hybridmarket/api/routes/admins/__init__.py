"""Who the admins are, and how they sign in."""
