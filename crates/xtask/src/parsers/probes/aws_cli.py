"""Prints each one-line document on standard input as `aws cloudformation package` writes it again, in JSON."""

import json
import sys

from awscli.customizations.cloudformation.yamlhelper import yaml_dump, yaml_parse

if __name__ == "__main__":
    for line in sys.stdin.buffer:
        print(json.dumps(yaml_dump(yaml_parse(line.decode()))))
