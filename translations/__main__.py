"""Add new messages to each catalogue, drop those that are gone, and say what is left to do."""

import sys

from translations.catalogues import TRANSLATED, faults, read, updated, write
from translations.finding import find_messages

template, left = find_messages()
for language in TRANSLATED:
    write(language, updated(language, template))
    left += faults(read(language), template)
sys.exit("\n".join(left) or None)
