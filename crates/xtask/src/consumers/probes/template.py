"""usage: template.py FILE... Prints, for each CloudFormation template, cfn-lint's first error, or null."""

import json
import sys
from pathlib import Path

from cfnlint import api


def first_error(path: str) -> str | None:
    template = Path(path).read_text(encoding="utf-8")
    try:
        matches = api.lint(template, regions=["us-east-1"])
    except (AttributeError, KeyError, TypeError) as error:
        # Some misshapen sections get past its checks and stop it.
        return f"cfn-lint stopped with {error!r}"
    errors = [f"{match.rule.id} {match.message}" for match in matches if match.rule.id.startswith("E")]
    return errors[0] if errors else None


if __name__ == "__main__":
    for argument in sys.argv[1:]:
        print(json.dumps(first_error(argument)))
