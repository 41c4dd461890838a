"""The languages that participants read. The `.po` files here translate both the server and the screens."""

from hybridmarket.languages.locales import LANGUAGES, Language, Locale, TimeZone
from hybridmarket.languages.sentences import Sentence, plural, sentence

__all__ = ["LANGUAGES", "Language", "Locale", "Sentence", "TimeZone", "plural", "sentence"]
