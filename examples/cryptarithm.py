"""Give each letter its own digit, so that a sum of words is right. No word starts with 0.

python examples/cryptarithm.py ["SEND + MORE = MONEY"]
"""

import re
import sys
from collections import Counter

from lazytree import solutions
from lazytree.csp import CSP, AllDifferent, Sum


def model(equation):
    left, right = equation.split("=")
    weights, initials = Counter(), set()
    for side, text in [(1, left), (-1, right)]:
        for sign, word in re.findall(r"(-?)\s*(\w+)", text):
            initials |= {word[0]} if len(word) > 1 else set()
            for place, letter in enumerate(reversed(word)):
                weights[letter] += (-side if sign else side) * 10**place
    letters = [letter for letter in weights if not letter.isdecimal()]
    given = sum(int(digit) * weights[digit] for digit in weights if digit.isdecimal())
    digits = {letter: range(letter in initials, 10) for letter in letters}
    return CSP(digits, [AllDifferent(letters), Sum(letters, -given, map(weights.get, letters))])


if __name__ == "__main__":
    equation = " ".join(sys.argv[1:]).upper().replace("==", "=") or "SEND + MORE = MONEY"
    side = r"\s*\w+\s*([+-]\s*\w+\s*)*"
    if not re.fullmatch(f"{side}={side}", equation):
        sys.exit("expected words joined by + or -, and one =, such as SEND + MORE = MONEY")
    found = 0
    for digits in solutions(model(equation)):
        print("".join(str(digits.get(symbol, symbol)) for symbol in equation))
        found += 1
    print(found, "solution" if found == 1 else "solutions")
