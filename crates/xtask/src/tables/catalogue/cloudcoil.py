"""Reads the Pydantic models under a folder, without running them, and writes the schema of each resource as JSON."""

import ast
import functools
import json
import sys
from pathlib import Path
from typing import Any

Schema = dict[str, Any]

OPEN = "x-kubernetes-preserve-unknown-fields"
BASIC: dict[str, Schema] = {
    "Any": {},
    "AwareDatetime": {"type": "string", "format": "date-time"},
    "Base64Str": {"type": "string", "format": "byte"},
    "ObjectMeta": {"type": "object", OPEN: True},
    "bool": {"type": "boolean"},
    "bytes": {"type": "string", "format": "byte"},
    "datetime": {"type": "string", "format": "date-time"},
    "float": {"type": "number"},
    "int": {"type": "integer"},
    "str": {"type": "string"},
}
RANGES = {"ge": "minimum", "le": "maximum", "pattern": "pattern"}
COUNTED = {"string": "Length", "array": "Items", "object": "Properties"}


def field_options(annotation: ast.expr) -> dict[str, ast.expr]:
    """The arguments of `Field` in `Annotated[T, Field(...)]`."""
    match annotation:
        case ast.Subscript(value=ast.Name(id="Annotated"), slice=ast.Tuple(elts=[_, ast.Call(keywords=keywords)])):
            return {str(keyword.arg): keyword.value for keyword in keywords}
    return {}


def constrain(schema: Schema, options: dict[str, ast.expr]) -> Schema:
    schema = dict(schema)
    noun = COUNTED.get(schema.get("type", "string"))
    for option, value in options.items():
        if option in RANGES:
            schema[RANGES[option]] = ast.literal_eval(value)
        elif option in ("min_length", "max_length") and noun:
            schema[option[:3] + noun] = ast.literal_eval(value)
    return schema


def either(left: Schema, right: Schema) -> Schema:
    """A schema without alternatives that takes all that these two take."""
    if left == right:
        return left
    types = {left.get("type"), right.get("type")}
    if types == {"integer", "string"}:
        text = left if left["type"] == "string" else right
        return {"x-kubernetes-int-or-string": True} | {key: text[key] for key in text.keys() & {"pattern"}}
    if len(types) > 1:
        return {}
    merged = {key: value for key, value in left.items() if right.get(key) == value}
    if "enum" in left and "enum" in right:
        merged["enum"] = left["enum"] + [value for value in right["enum"] if value not in left["enum"]]
    if types == {"object"}:
        ours, theirs = left.get("properties", {}), right.get("properties", {})
        shared = {name: either(ours[name], theirs[name]) for name in ours.keys() & theirs.keys()}
        merged["properties"] = ours | theirs | shared
        merged["required"] = [name for name in left.get("required", []) if name in right.get("required", [])]
        if any(key in side for side in (left, right) for key in (OPEN, "additionalProperties")):
            merged[OPEN] = True
    return merged


class Module:
    def __init__(self, path: Path) -> None:
        self.declarations: dict[str, ast.ClassDef | ast.expr] = {}
        for statement in ast.parse(path.read_text(encoding="utf-8")).body:
            match statement:
                case ast.ClassDef(name=name):
                    self.declarations[name] = statement
                case ast.Assign(targets=[ast.Name(id=name)], value=ast.Call(args=[_, aliased])):
                    self.declarations[name] = aliased

    def resources(self) -> list[Schema]:
        found = []
        for declaration in self.declarations.values():
            if isinstance(declaration, ast.ClassDef) and ast.unparse(declaration.bases[0]) == "Resource":
                schema = self.model(declaration)
                # Older packages also derive some inner models from `Resource`.
                if not all("default" in schema["properties"].get(key, {}) for key in ("apiVersion", "kind")):
                    continue
                group, version = schema["properties"].pop("apiVersion")["default"].split("/")
                kind = schema["properties"].pop("kind")["default"]
                found.append({"group": group, "version": version, "kind": kind, "schema": schema})
        return found

    def model(self, model: ast.ClassDef) -> Schema:
        schema: Schema = {"type": "object", "properties": {}, "required": []}
        for statement in model.body:
            match statement:
                case ast.Assign(targets=[ast.Name(id="model_config")]) if "'allow'" in ast.unparse(statement):
                    schema[OPEN] = True
                case ast.AnnAssign(target=ast.Name(id="root"), annotation=annotation) if is_root_model(model):
                    return self.annotation(annotation)
                case ast.AnnAssign(target=ast.Name(id=name), annotation=annotation, value=default):
                    if name.startswith("__"):
                        continue
                    alias = field_options(annotation).get("alias")
                    key = ast.literal_eval(alias) if alias else name
                    schema["properties"][key] = dict(self.annotation(annotation))
                    if default is None:
                        schema["required"].append(key)
                    elif isinstance(default, ast.Constant) and default.value is not None:
                        schema["properties"][key]["default"] = default.value
        # A model without fields stands for an object of any content, too.
        return schema if schema["properties"] else schema | {OPEN: True}

    def annotation(self, annotation: ast.expr) -> Schema:
        match annotation:
            case ast.Name(id=name) if name in self.declarations:
                declared = self.declarations[name]
                return self.model(declared) if isinstance(declared, ast.ClassDef) else self.annotation(declared)
            case ast.Name(id=name):
                return BASIC[name]
            case ast.Attribute(value=ast.Name(id="apimachinery"), attr=name):
                return BASIC.get(name, {})
            case ast.BinOp(left=inner, right=ast.Constant(value=None)):
                return self.annotation(inner)
            case ast.Subscript(value=ast.Name(id="Optional"), slice=inner):
                return self.annotation(inner)
            case ast.Subscript(value=ast.Name(id="Union"), slice=ast.Tuple(elts=alternatives)):
                return functools.reduce(either, map(self.annotation, alternatives))
            case ast.BinOp(left=left, right=right):
                return either(self.annotation(left), self.annotation(right))
            case ast.Subscript(value=ast.Name(id="Annotated"), slice=ast.Tuple(elts=[inner, _])):
                return constrain(self.annotation(inner), field_options(annotation))
            case ast.Subscript(value=ast.Name(id="list" | "List"), slice=item):
                return {"type": "array", "items": self.annotation(item)}
            case ast.Subscript(value=ast.Name(id="dict" | "Dict"), slice=ast.Tuple(elts=[_, ast.Name(id="Any")])):
                # The generator writes this for a value of any type, as well as for any object.
                return {}
            case ast.Subscript(value=ast.Name(id="dict" | "Dict"), slice=ast.Tuple(elts=[_, value])):
                return {"type": "object", "additionalProperties": self.annotation(value)}
            case ast.Subscript(value=ast.Name(id="Literal"), slice=listed):
                values = ast.literal_eval(listed)
                values = list(values) if isinstance(values, tuple) else [values]
                return BASIC[type(values[0]).__name__] | {"enum": values}
        raise ValueError(f"cannot read the type {ast.unparse(annotation)}")


def is_root_model(model: ast.ClassDef) -> bool:
    return ast.unparse(model.bases[0]).startswith("RootModel")


def main(folder: str, output: str) -> None:
    modules = sorted(Path(folder).glob("cloudcoil/models/**/v*.py"))
    resources = [resource for path in modules for resource in Module(path).resources()]
    Path(output).write_text(json.dumps(resources), encoding="utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
