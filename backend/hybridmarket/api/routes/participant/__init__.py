"""What participants call: joining, their pages, their steps and their mail."""
