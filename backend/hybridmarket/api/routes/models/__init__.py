"""Tables, the bots and language models that forecast from them, and the lab's runs."""
