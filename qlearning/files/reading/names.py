"""Names as people type them: of nodes and states, and of columns."""

import re
import unicodedata
from collections.abc import Collection, Iterable
from functools import lru_cache
from typing import Any

from qlearning.files.reading.given import Given
from qlearning.files.tables import cell_text
from qlearning.problems import Ambiguous
from qlearning.problems.errors import quoted

_NARROW = {code + 0xFEE0: code for code in range(0x21, 0x7F)} | {0x3000: 0x20}

# What a column holds, by a word of its heading. The first that fits counts.
ROLES = {
    "reward_sd": r"\b(sd|std|stdev|stddev|sigma|noise|deviation)\b|σ|标准差",
    "probability": r"\b(prob|proba|probability|probabilitie|chance|likelihood)\b|^(p|pr)$|概率|機率",
    "reward": r"\b(reward|payoff)\b|奖励|獎勵|回报|收益",
    "cost": r"\b(cost|distance|length|weight|time)\b|距离|距離|里程|长度|長度|权重|權重|权值|成本|代价|费用|时间|時間",
    "done": r"^(is )?(done|terminal|terminated)$|^(是否)?(结束|终止)$",
    "action": r"\b(action|decision)\b|^(act|move)$|动作|動作|行动",
    "to": r"\b(to|target|dst|dest|destination|end|head|next|successor|new state)\b|^(s|state) ?(['’′]|2|prime)$|^sp$"
    r"|终点|終點|到达|到達|目的|目标|下一|下个|后继",
    "from": r"\b(from|source|src|origin|start|tail)\b|起点|起點|出发|出發|起始",
    "state": r"\bstate\b|状态|狀態",
}


def narrow(text: str) -> str:
    """With full-width letters and signs as their plain twins."""
    return text if text.isascii() else text.translate(_NARROW)


@lru_cache(1000)
def _role(heading: str) -> str | None:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z\d])|[_.-]", " ", narrow(heading))
    singular = re.sub(r"(?<=\w\w)s\b", "", spaced.lower()).strip()
    for text in (re.sub(r"\s*[(\[].*", "", singular), singular):  # "P(next state)" is a probability
        found = [role for role, words in ROLES.items() if re.search(words, text)]
        if found:
            return None if {"cost", "reward"} <= set(found) else found[0]
    return None


def role(heading: str) -> str | None:
    return _role(heading[:80])


def meaning(heading: str) -> str | None:
    """Whether a column's name says costs or rewards."""
    return found if (found := role(heading)) in ("cost", "reward") else None


def column(header: list[str], *roles: str) -> int | None:
    """The first column with the first of these roles that any has."""
    return next((at for wanted in roles for at, heading in enumerate(header) if role(heading) == wanted), None)


def folded(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", narrow(name)).casefold().split())


def spellings(names: Iterable[str], given: Given) -> dict[str, str]:
    """What each spelling stands for: "paris" is "Paris", but "a" might not be "A"."""
    found = dict.fromkeys(names, "")
    if given.exported:  # exact, but for the guard against formulas
        return {name: name.removeprefix("'") or name for name in found}
    letter_case = given.options.letter_case
    first: dict[str, str] = {}
    for name in found:
        plain = narrow(name) if narrow(name) in found else name
        key = plain if letter_case == "match" else folded(name)
        found[name] = first.setdefault(key, plain if plain.isprintable() else re.sub(r"[\n\t]+", " ", plain))
        if len(name) < 3 and not letter_case and narrow(found[name]) != narrow(name):
            choices = {"ignore": "The same", "match": "Different"}
            raise Ambiguous(f"Are {quoted(found[name])} and {quoted(name)} one name?", "letter_case", choices)
    return found


def known_as(name: Any, names: Collection[Any]) -> Any:
    """The one of `names` that a person means, in whatever letter case."""
    text = cell_text(name)
    if text in names:
        return text
    alike = [each for each in names if folded(str(each)) == folded(text)]
    return alike[0] if len(alike) == 1 else text
