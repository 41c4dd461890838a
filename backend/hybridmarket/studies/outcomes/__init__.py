"""Reading a file of outcomes, and resolving a study's items by it."""
