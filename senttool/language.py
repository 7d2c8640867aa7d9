"""Tells text that is clearly not English. In doubt, a text is English."""


def is_foreign(text: str) -> bool:
    """Whether most of the text's letters are of another script."""
    letters = [] if text.isascii() else [letter for letter in text if letter.isalpha()]
    return 2 * sum(letter >= "\u0370" for letter in letters) > len(letters)
