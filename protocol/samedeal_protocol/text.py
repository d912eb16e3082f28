"""Text from users: cleaned so that it stays text wherever it is shown."""

import codecs
import unicodedata

from samedeal_protocol import limits
from samedeal_protocol.errors import BadInput

_UNPRINTABLE_CATEGORIES = {"Cc", "Cf", "Cs", "Co"}
# Letters, marks and symbols by category, yet drawn as nothing.
_BLANKS = set("\u034f\u115f\u1160\u17b4\u17b5\u2800\u3164\uffa0\U0001d159")
_MARKS_PER_LETTER = 4


def printable(text: str) -> str:
    """One line, without control, direction or invisible characters."""
    kept: list[str] = []
    marks = 0
    for character in unicodedata.normalize("NFC", " ".join(text.split())):
        category = unicodedata.category(character)
        if category in _UNPRINTABLE_CATEGORIES or character in _BLANKS:
            continue
        marks = marks + 1 if category[0] == "M" else 0
        # A mark with no letter of its own would land on whatever is printed before the text.
        if not marks or (kept and marks <= _MARKS_PER_LETTER):
            kept.append(character)
    return " ".join("".join(kept).split())


def clean_name(name: str) -> str:
    cleaned = printable(name)
    if not any(unicodedata.category(character)[0] in "LNPS" for character in cleaned):
        raise BadInput("a name needs at least one visible character")
    if len(cleaned) > limits.NAME_CHARACTERS:
        raise BadInput(f"a name has at most {limits.NAME_CHARACTERS} characters; this one has {len(cleaned)}")
    return cleaned


def quoted(text: str, most_characters: int = 40) -> str:
    """A short, harmless copy of someone's input, for an error message."""
    cut = "..." if len(text) > most_characters else ""
    return f"'{printable(text[:most_characters])}{cut}'"


def explain(error: Exception) -> str:
    """A decoder's complaint as one short line, which names the key at fault."""
    text = printable(str(error)[:200]).replace("`$.", "`").replace("`", "'")
    return text if text.startswith("JSON") else text[:1].lower() + text[1:]


def decode_file(content: bytes) -> str:
    """The text of a file as editors and shells save it: UTF-8 or UTF-16, with or without a byte order mark."""
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        encoding = "utf-16"
    elif content[1:2] == b"\0":
        encoding = "utf-16-le"
    else:
        encoding = "utf-8-sig"
    try:
        return content.decode(encoding)
    except UnicodeDecodeError as error:
        raise BadInput(f"byte {error.start + 1} is not UTF-8 text; save the file as UTF-8") from None
