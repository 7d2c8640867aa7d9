"""One spelling for the many ways in which people type a word. Only the network sees it."""

import html
import unicodedata

_PLAIN_PUNCTUATION = str.maketrans("‘’‚`´“”„–—−", "'''''\"\"\"---", "\u00ad")
_EMOJI_WORDS = {
    emoji: " " + word
    for word, emojis in {
        "great": "👍👌👏🙌💯🔥🎉✨🤩✅",
        "love": "😍🥰❤♥💕💖💙💚😘",
        "happy": "😀😃😄😁😊🙂☺😎",
        "delicious": "😋🤤",
        "bad": "👎💩❌🗑",
        "angry": "😡😠🤬😤",
        "disappointed": "😞😔😢🙁☹😕😩😫💔",
        "annoying": "🙄😒🤦",
        "disgusting": "🤮🤢",
        "boring": "😴🥱",
    }.items()
    for emoji in emojis
}


def respell(form: str) -> str:
    """Undo curly quotes, HTML entities, shouting and styled letters, and say an emoji as a word."""
    word = form.lstrip()
    if word[:1] in _EMOJI_WORDS:
        return _EMOJI_WORDS[word[0]]
    form = unicodedata.normalize("NFKC", html.unescape(form).translate(_PLAIN_PUNCTUATION))
    return form.lower() if len(word) > 1 and word.isupper() else form
