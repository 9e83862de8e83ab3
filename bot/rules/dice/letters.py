"""The one-letter names of symbol dice, and the words that happen to be spelt with them."""

import re

from bot.rules.dice.pool import Die

_LETTERS_OF: dict[Die, str] = {
    "mastery": "my",
    "ability": "ag",
    "boon": "b",
    "crisis": "cr",
    "trial": "tpd",
    "bane": "ksn",
}
LETTERS = {letter: die for die, letters in _LETTERS_OF.items() for letter in letters}
RUN = re.compile(f"[{''.join(LETTERS)}]+")

# The only vowels among the letters are a and y, so the shapes of English words stand in for a dictionary.
_ONSET = "(?:[bcdgpt]r|s[ckmnpt]|s[cpt]r|[gk]n|[bcdgkmnprst])"
_CODA = "(?:ck|ct|m[bp]|n[dgkt]|pt|r[bcdgkmnpt]|s[kmpst]|[bcdgkmnprst])"
_WORD = re.compile(
    f"{_ONSET}a(?:y|{_CODA})s?"
    f"|{_ONSET}?(?:a[^ay]{{1,3}})+a(?:y|{_CODA})?s?"
    f"|{_ONSET}a[^ay]{{1,3}}y"
    "|(?:act|add|ant|arc|arm|art|ask|yak|yard|yank|yarn|crypt|gym|sync|npc)s?"
    "|am|an|as|at|any|angry|army|abyss|by|my|cry|dry|pry|sky|spy|spry|try|atk|dmg|gm|str"
)
_SCATTERED = re.compile(r"(.)(?!\1).+\1")
_NEGATIVE_FIRST = re.compile("[tdcrksn].*[myagb]")


def may_be_a_word(run: str, first: bool) -> bool:
    """A pool's opening run gets the benefit of the doubt: `mat` and `ygyp` are dice, `stab` may not be."""
    if first:
        return bool(_NEGATIVE_FIRST.search(run) and _WORD.fullmatch(run))
    return bool(_SCATTERED.search(run) or _WORD.fullmatch(run))


def p_is_unclear(letters: str) -> bool:
    """Among initials p is Proficiency, a Mastery Die; among colours it is purple, a Trial Die."""
    return "p" in letters and not set("adcs").isdisjoint(letters) and set("ygrkmt").isdisjoint(letters)
