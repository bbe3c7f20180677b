"""usage: probe.py (pyyaml | ruamel | rewrite). Answers for the one-line documents on standard input."""

import datetime
import json
import sys
from collections.abc import Callable
from decimal import Decimal

import yaml
from ruamel.yaml import YAML


def describe(value: object) -> str:
    match value:
        case None:
            return "null"
        case bool():
            return f"bool {str(value).lower()}"
        case int():
            return f"int {Decimal(value)}"  # str() refuses more than 4,300 digits
        case float():
            return f"float {value!r}"
        case datetime.date():
            return "timestamp"
        case str() | bytes():
            return "str"
        case _:
            return type(value).__name__


RUAMEL = YAML(typ="safe", pure=True)
ANSWERS: dict[str, Callable[[str], str]] = {
    "pyyaml": lambda document: describe(yaml.safe_load(document)["k"]),
    "ruamel": lambda document: describe(RUAMEL.load(document)["k"]),
    "rewrite": lambda document: json.dumps(yaml.safe_dump(yaml.safe_load(document), allow_unicode=True)),
}


def main() -> None:
    answer = ANSWERS[sys.argv[1]]
    for line in sys.stdin.buffer:
        try:
            print(answer(line.decode()))
        except Exception:  # noqa: BLE001 - loaders let ValueError, KeyError and others through
            print("error")


if __name__ == "__main__":
    main()
