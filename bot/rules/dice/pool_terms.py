"""Grouping the words of pool text into terms, such as `-2 banes`, `yyg` or `upgrade 2`."""

from msgspec import Struct

from bot.rules.dice.limits import MAX_SYMBOLS, within
from bot.rules.dice.pool import MAX_POOL, Die
from bot.rules.dice.pool_questions import LooseNumber
from bot.rules.dice.vocabulary import Kind, Meaning, Token
from bot.rules.errors import Refusal, Unclear

EXAMPLE = "yyg hard +1 boon"

_PREFIXES: dict[Kind, str] = {"plus": "sign", "minus": "sign", "remove": "sign", "auto": "auto", "number": "number"}
_SHIFT_TARGETS: dict[tuple[str, Die | None], str] = {
    ("upgrade", "ability"): "upgrade",
    ("upgrade", "trial"): "upgrade difficulty",
    ("downgrade", "mastery"): "downgrade",
    ("downgrade", "crisis"): "downgrade difficulty",
}


class Term(Struct):
    """One head word with the sign, count and qualifiers that belong to it."""

    head: Token
    start: int
    end: int
    sign: Token | None = None
    number: Token | None = None
    automatic: bool = False
    called_die: bool = False

    @property
    def count(self) -> int:
        if not self.number:
            return 1
        if self.is_symbol:
            return within(value_of(self.number), MAX_SYMBOLS, "symbols")
        what = "upgrades or downgrades" if self.head.kind == "shift" else "dice for one pool"
        return within(value_of(self.number), MAX_POOL, what)

    @property
    def removes(self) -> bool:
        return self.sign is not None and self.sign.kind != "plus"

    @property
    def is_symbol(self) -> bool:
        return self.head.kind == "name" and (self.automatic or not self.head.meaning.die)


def value_of(number: Token) -> int:
    return int(number.meaning.value or number.key)


class Terms:
    """Terms one at a time, so that a word can be asked about before the rest of a label is refused."""

    def __init__(self, text: str, tokens: list[Token], tail: str) -> None:
        self._text = text
        self._tokens = tokens
        self._tail = tail
        self._position = 0

    def rewritten(self, start: int, end: int, new: str) -> str:
        return f"{self._text[:start]} {new}{self._text[end:]}{self._tail}"

    def rest(self) -> list[Token]:
        return self._tokens[self._position : -1]

    def peek(self, ahead: int = 0) -> Token:
        return self._tokens[min(self._position + ahead, len(self._tokens) - 1)]

    def next(self) -> Term | None:
        while self._tokens[self._position].kind == "comma":
            self._position += 1
        first = self._tokens[self._position]
        if first.kind == "end":
            return None
        # "add" is also an Ability Die and two Trial Dice.
        if first.key == "add" and (self.peek(1).kind in ("number", "name") or self.peek(1).key == "a"):
            first.kind = "plus"
        prefixes: dict[str, Token] = {}
        head = first
        while (role := _PREFIXES.get(head.kind)) and role not in prefixes:
            if role == "sign" and "number" in prefixes:
                break
            prefixes[role] = head
            self._position += 1
            head = self._tokens[self._position]
        if role or head.kind in ("end", "comma"):
            loose = self._text[first.start : self._tokens[self._position - 1].end]
            raise Refusal(f"“{loose}” needs a die, a symbol or an upgrade after it.", EXAMPLE)
        self._position += 1
        term = Term(head, first.start, head.end, prefixes.get("sign"), prefixes.get("number"), "auto" in prefixes)
        if head.kind == "shift":
            self._finish_shift(term)
        elif head.kind in ("name", "side", "run"):
            self._finish_dice(term)
        elif head.kind == "difficulty":
            self._take(term, "side")
        return term

    def _take(self, term: Term, kind: Kind) -> bool:
        token = self._tokens[self._position]
        if token.kind != kind:
            return False
        self._position += 1
        term.end = token.end
        return True

    def _finish_dice(self, term: Term) -> None:
        term.called_die = self._take(term, "die")
        term.automatic |= self._take(term, "symbol")
        if term.head.kind != "run":
            self._take_trailing_count(term)

    def _finish_shift(self, term: Term) -> None:
        if self.peek().key == "by" and self.peek(1).kind == "number":
            self._take(term, "run")
        verb = term.head.meaning.value
        if not term.number and not term.sign:
            self._ask_about_target(term, verb)
        self._take_trailing_count(term)
        self._take(term, "die")
        if verb in ("upgrade", "downgrade") and self._take(term, "side"):
            if self.peek().kind == "difficulty":
                raise Refusal(
                    f"In “{self._text[term.start : self.peek().end]}”, which side changes? Add a comma.",
                    f"{self.peek().key}, {verb} difficulty {term.count}",
                )
            term.head.meaning = Meaning("shift", f"{verb}_difficulty")

    def _ask_about_target(self, term: Term, verb: str) -> None:
        """`upgrade 1 trial` may name the die to upgrade, not one to add."""
        numbered = self.peek().kind == "number"
        die = self.peek(numbered)
        if not (shift := _SHIFT_TARGETS.get((verb, die.meaning.die))):
            return
        count = value_of(self.peek()) if numbered else 1
        end = self.peek(numbered + 1).end if self.peek(numbered + 1).kind == "die" else die.end
        name = f"{count} {die.key.title()}"
        raise Unclear(
            f"Does “{self._text[term.start : end]}” change dice that are in the pool, or add more?",
            [
                (f"{verb.title()} {name}", self.rewritten(term.start, end, f"+{count} {shift},")),
                (f"{verb.title()} once and add {name}", self._with_comma(term.end)),
            ],
        )

    def _take_trailing_count(self, term: Term) -> None:
        number = self._tokens[self._position]
        if term.number or number.kind != "number":
            return
        after = self.peek(1)
        touches_after = number.end == after.start
        countable_letters = after.kind == "run" and (touches_after or len(after.key) == 1)
        wanted = countable_letters or after.kind in ("name", "shift", "auto")
        if wanted and touches_after and number.start != term.end:
            return
        if wanted and value_of(number) != 1:
            before, count, following = self._text[term.start : term.end], number.key, after.key
            raise LooseNumber(
                f"Does the {count} go with “{before}” or with “{following}”?",
                [
                    (f"{before} {count}, {following}", self._with_comma(number.end)),
                    (f"{before}, {count} {following}", self._with_comma(term.end)),
                ],
            )
        term.number = number
        self._take(term, "number")

    def _with_comma(self, position: int) -> str:
        return f"{self._text[:position]},{self._text[position:]}{self._tail}"
