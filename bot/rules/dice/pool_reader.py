"""Turning the terms of pool text into the parts of a pool."""

import re

from bot.rules.dice.label import join_label
from bot.rules.dice.letters import LETTERS, may_be_a_word, p_is_unclear
from bot.rules.dice.limits import MAX_RATING, MAX_SYMBOLS, within
from bot.rules.dice.pool import MAX_POOL, Die, Part, Ratings, difficulty, trained
from bot.rules.dice.pool_questions import described, signed
from bot.rules.dice.pool_terms import EXAMPLE, Term, Terms
from bot.rules.dice.vocabulary import Token, Vocabulary
from bot.rules.errors import Refusal, Unclear
from bot.rules.facts import Fact
from bot.rules.words import suggestion

_NUMERIC_DICE = re.compile(r"\b\d*d(?:\d+\b|%)", re.IGNORECASE)
_SHORTEST_PREFIX = 3


class PoolReader:
    """Reads one text. Modifiers are not a whole pool: they take no skill and no label."""

    def __init__(self, text: str, label: str, vocabulary: Vocabulary, whole: bool) -> None:
        self.skill: str | None = None
        self._text = text
        self._label = label
        self._vocabulary = vocabulary
        self._whole = whole
        self._terms = Terms(text, vocabulary.tokens(text), f" # {label}" if label else "")
        self._previous: Term | None = None
        self._runs: list[Term] = []
        self._ratings: Ratings | None = None
        self._difficulty = ""
        self._add: dict[Die, int] = {}
        self._remove: dict[Die, int] = {}
        self._shifts: dict[str, int] = {}
        self._symbols = ""

    def parts(self, reason: str | Fact) -> list[Part]:
        if numeric := _NUMERIC_DICE.search(self._text):
            raise Refusal(
                f"“{numeric[0]}” is numeric dice, which come first in their own roll and can't join a pool.",
                f"{numeric[0]} # label" if self._whole else "+1 boon",
            )
        while term := self._terms.next():
            self._read(term)
            self._previous = term
        if p_is_unclear("".join([run.head.key for run in self._runs])):
            raise self._which_p()
        typed = Part(reason, self._add, self._remove, symbols=self._symbols, **self._shifts)  # type: ignore[arg-type]
        ratings, named = self._ratings, self._difficulty
        base = ratings and trained(ratings.characteristic, ratings.skill, ratings)
        parts = [part for part in (base, typed != Part(reason) and typed, named and difficulty(named)) if part]
        within(sum([sum(part.add.values()) for part in parts]), MAX_POOL, "dice for one pool")
        return parts

    def _read(self, term: Term) -> None:
        kind, meaning = term.head.kind, term.head.meaning
        if kind == "run":
            self._read_run(term)
        elif term.is_symbol:
            self._allow(term, bool(meaning.symbol) and not term.removes and not term.called_die)
            self._symbols += meaning.symbol * term.count
            within(len(self._symbols), MAX_SYMBOLS, "symbols")
        elif meaning.die:
            self._read_dice(term, {meaning.die: term.count})
        elif kind == "side" and term.number:
            self._read_dice(term, {"trial": term.count})
        elif kind == "side":
            self._allow(term, self._terms.peek().kind == "difficulty" and not term.removes)
        elif kind == "shift":
            self._allow(term, not term.removes and not term.automatic)
            self._shifts[meaning.value] = self._shifts.get(meaning.value, 0) + term.count
        else:
            skill = meaning.value if kind == "skill" else ""
            if kind not in ("skill", "rating", "difficulty"):
                skill = self._skill_starting(term)
            self._allow(term, not (term.number or term.removes or term.automatic))
            if skill:
                self._read_skill(term, skill)
            elif kind == "rating":
                self._read_rating(term.head)
            else:
                self._read_difficulty(meaning.value)

    def _allow(self, term: Term, allowed: bool) -> None:
        if not allowed:
            raise Refusal(f"“{self._typed(term)}” isn't something a pool can have.", self._example)

    @property
    def _example(self) -> str:
        return EXAMPLE if self._whole else "+1 boon -1 bane"

    def _typed(self, span: Term | Token) -> str:
        return self._text[span.start : span.end]

    def _read_run(self, term: Term) -> None:
        run, sign = term.head.key, term.sign
        if run == "a" and not term.number and self._terms.peek().kind in ("name", "auto"):
            one = self._terms.rewritten(term.head.start, term.head.end, "1")
            raise Unclear(
                f"Is “a” before “{self._terms.peek().key}” an Ability Die, or does it mean one?",
                [("It means one", one), self._as_dice(term)],
            )
        if len(run) > 1:
            if may_be_a_word(run, first=self._whole and not self._previous):
                raise Unclear(
                    f"“{self._typed(term.head)}” is spelt with dice letters. Is it a word, or dice?",
                    [self._as_label(term), self._as_dice(term)],
                )
            if term.number and term.count != 1 and (term.number.end != term.head.start or run[0] == run[1]):
                raise Refusal(f"In “{self._typed(term)}”, give each count a single letter.", "2y 1g 2p")
        if sign and sign.kind == "minus" and self._previous:
            following = (term.number or term.head).start
            if sign.end != following or sign.start == self._previous.end:
                dice = self._text[following : term.end]
                removed, added = (self._terms.rewritten(sign.start, following, new) for new in "-+")
                readings = [(f"Remove {dice}", removed), (f"Add {dice}", added)]
                raise Unclear(f"Does the dash in “{self._typed(term)}” remove dice?", readings)
        self._runs.append(term)
        self._read_dice(term, _run_dice(term))

    def _read_dice(self, term: Term, dice: dict[Die, int]) -> None:
        self._allow(term, not term.automatic)
        if self._previous and not term.sign:
            self._ask_about_carry(self._previous, term)
        counts = self._remove if term.removes else self._add
        for die, count in dice.items():
            if count:
                counts[die] = counts.get(die, 0) + count

    def _ask_about_carry(self, previous: Term, term: Term) -> None:
        """In `remove 1 bane 1 boon` and `auto 1 success 1 boon`, the first word may cover both."""
        sign = previous.sign
        if sign and previous.removes and (sign.kind == "remove" or previous.end == term.start):
            question, button, prefix = "removed too, or added", "Remove", "remove "
        elif previous.is_symbol and term.head.meaning.symbol and not term.called_die:
            question, button, prefix = "an automatic symbol, or dice", "Automatic:", "auto "
        else:
            return
        typed = self._typed(term)
        carried, added = (self._terms.rewritten(term.start, term.start, new) for new in (prefix, "+"))
        raise Unclear(f"Is “{typed}” {question}?", [(f"{button} {typed}", carried), (f"Add dice: {typed}", added)])

    def _read_rating(self, rating: Token) -> None:
        characteristic, skill = map(int, rating.key.split("/"))
        if not 1 <= characteristic <= MAX_RATING or skill > MAX_RATING:
            raise Refusal(
                f"In “{rating.key}” the characteristic starts at 1 and the skill at 0; "
                f"the limit for each is {MAX_RATING}.",
                "3/2 average",
            )
        self._refuse_second_base(rating)
        self._ratings = Ratings(characteristic, skill)

    def _read_difficulty(self, name: str) -> None:
        if self._difficulty:
            raise Refusal(f"“{self._difficulty}” and “{name}” are two difficulties; a check has one.", self._example)
        self._difficulty = name

    def _read_skill(self, term: Term, skill: str) -> None:
        if not self._whole:
            raise Refusal(f"“{self._typed(term.head)}” is a skill, not a modifier.", self._example)
        if not term.sign and not self.skill and (self._ratings or self._add.keys() & {"mastery", "ability"}):
            question = f"The pool already has its own dice. Is “{self._typed(term)}” a label, or more dice?"
            added = self._terms.rewritten(term.start, term.start, "+")
            raise Unclear(question, [self._as_label(term), (f"Add the dice of {skill}", added)])
        self._refuse_second_base(term.head)
        self.skill = skill

    def _refuse_second_base(self, token: Token) -> None:
        ratings = self._ratings
        if first := self.skill or (ratings and f"characteristic {ratings.characteristic}, skill {ratings.skill}"):
            raise Refusal(
                f"A pool starts from one skill or one pair of ratings, not both “{first}” and “{self._typed(token)}”.",
                "3/2 average",
            )

    def _skill_starting(self, term: Term) -> str:
        """An unknown word may open a pool as the start of one skill's name; anywhere else it is refused."""
        word = term.head
        if self._whole and not self._previous and len(word.key) >= _SHORTEST_PREFIX:
            skills = self._vocabulary.spellings("skill")
            found = {meaning.value for key, meaning in skills.items() if key.startswith(word.key)}
            if len(found) == 1:
                return found.pop()
        known = self._vocabulary.spellings("name", "difficulty", "shift", "auto", "remove")
        if self._whole:
            known |= self._vocabulary.spellings("skill")
        typed = self._typed(word) if word.key.isalpha() else self._text[word.start :].split()[0]
        hint, example = suggestion(typed, known), self._example
        if self._whole and self._previous:
            hint += " A label goes after #."
            if "?" not in hint:
                example = join_label(self._text[: term.start], self._text[term.start :], self._label)
        raise Refusal(f"“{typed}” isn't a word that pools use.{hint}", example)

    def _as_label(self, term: Term) -> tuple[str, str]:
        """Only this word moves if the rest is still dice, as in `yyg attack hard`."""
        wordy = any(
            token.kind == "unknown" or (token.kind == "run" and may_be_a_word(token.key, first=False))
            for token in self._terms.rest()
        )
        end = len(self._text) if wordy and self._previous else term.end
        words, dice = self._text[term.start : end], f"{self._text[: term.start]} {self._text[end:]}"
        if not self._whole:
            return f"Leave out “{words}”", dice
        return f"Label: {words}", join_label(dice, words, self._label)

    def _as_dice(self, term: Term) -> tuple[str, str]:
        dice = _run_dice(term)
        verb, sign = ("Remove", "-") if term.removes else ("Dice:", "+")
        return f"{verb} {described(dice)}", self._terms.rewritten(term.start, term.end, f"{signed(dice, sign)} ")

    def _which_p(self) -> Unclear:
        readings = []
        choices: dict[Die, str] = {"mastery": "p is Proficiency (Mastery)", "trial": "p is purple (Trial)"}
        for die, button in choices.items():
            text = self._text
            for term in reversed(self._runs):
                if "p" in term.head.key:
                    dice = signed(_run_dice(term, die), "-" if term.removes else "+")
                    text = f"{text[: term.start]} {dice} {text[term.end :]}"
            readings.append((button, join_label(text, self._label)))
        return Unclear("“p” can mean Proficiency, a Mastery Die, or purple, a Trial Die. Which is it?", readings)


def _run_dice(term: Term, p: Die = "trial") -> dict[Die, int]:
    """A count goes with the first letter alone: `2ygp` is two Mastery Dice and one each of the others."""
    dice: dict[Die, int] = {}
    count = term.count
    for letter in term.head.key:
        die = p if letter == "p" else LETTERS[letter]
        dice[die] = dice.get(die, 0) + count
        count = 1
    return dice
