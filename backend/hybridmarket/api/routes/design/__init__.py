"""What a study is made of: its design, items, pictures, sources and model."""
