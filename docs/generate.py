"""Writes the pages that come from the code: `python -m docs.generate`. A test fails when one is stale."""

from functools import partial
from pathlib import Path

from docs.animation import animation
from nnstep.cli import nnstep
from nnstep.library import scenario_schema

DOCS = Path(__file__).parent
NOTICE = "<!-- Written by `python -m docs.generate`. Edit the code that it comes from. -->"

_SCENARIOS = """# Scenario reference

A scenario is a YAML file in UTF-8 or UTF-16. `nnstep new NAME` copies a commented one, and `nnstep schema`
prints these keys as a JSON Schema for editors.

- A number means what was typed: `0.1` is one tenth, and `1/3`, `1e-3`, `.5` and `−0.5` are numbers.
- A name stays text: `no`, `010` and `1.10` are three items.
- Keys and choices may be in any letter case. An unknown or repeated key is an error, and so is one that
  would be ignored.
- `--set KEY=VALUE` changes a key for one run. `--set layers.1.bias=0` reaches inside, counting from 1, and
  `--set round=` removes a key.
"""


def _options(schema):
    return [
        schema,
        *(part for key in ("anyOf", "items") for inner in _listed(schema.get(key)) for part in _options(inner)),
    ]


def _listed(value):
    return value if isinstance(value, list) else [value] if value else []


def _row(key, schema, required, extra=""):
    choices = dict.fromkeys(choice for option in _options(schema) for choice in option.get("enum", ()))
    unsaid = key != "slip" and any(f"`{choice}`" not in schema["description"] for choice in choices)
    words = (
        schema["description"] + " Required." * required + f" Choices: {', '.join(f'`{c}`' for c in choices)}." * unsaid
    )
    return f"| `{key}` | {words} |{extra}"


def scenarios():
    schemas = {entry["if"]["properties"]["algorithm"]["const"]: entry["then"] for entry in scenario_schema()["allOf"]}
    shared = set(schemas["backprop"]["properties"])
    groups, nested = {}, {}
    for algorithm, schema in schemas.items():
        for key, entry in schema["properties"].items():
            if (
                algorithm != "ensemble"
                or key not in shared
                or key in schemas["apriori"]["properties"].keys() - {"data", "vary"}
            ):
                groups.setdefault(_row(key, entry, key in schema["required"]), []).append(algorithm)
            for option in _options(entry) if key in ("data", "layers", "vary") else ():
                if "required" in option:
                    nested[f"Under `{key}`, for {'`apriori`' if algorithm == 'apriori' else 'rules and networks'}"] = (
                        option
                    )
    sections = {}
    for row, algorithms in groups.items():
        names = "Every scenario" if len(algorithms) == len(schemas) else ", ".join(f"`{name}`" for name in algorithms)
        sections.setdefault(names, []).append(row)
    for heading, schema in nested.items():
        sections[heading] = [_row(key, entry, key in schema["required"]) for key, entry in schema["properties"].items()]
    tables = (
        "\n".join([f"## {heading}\n", "| Key | Meaning |", "|---|---|", *rows]) for heading, rows in sections.items()
    )
    return "\n".join([NOTICE, _SCENARIOS, "\n\n".join(tables), ""])


def commands():
    parts = [
        f"{NOTICE}\n# Commands\n\nResults go to standard output; errors and progress go to standard error.\n"
        "The exit status is 0 when done, 1 when `check` finds an answer that is not right, 2 for bad input,\n"
        "and 130 after Ctrl-C.\n\n"
        "Help and errors are in English or Chinese: by `--lang`, which may stand before the command or after it,\n"
        "and otherwise by the locale. `nnstep run --help --lang zh` 显示中文帮助。\n"
    ]
    for name, command in nnstep.commands.items():
        parts.append(f"## {name}\n\n```text\n{command.page(f'nnstep {name}', 'en')}\n```\n")
    return "\n".join(parts)


PAGES = {
    "scenarios.md": scenarios,
    "commands.md": commands,
    "pause.svg": partial(animation, "en"),
    "pause.zh.svg": partial(animation, "zh"),
}

if __name__ == "__main__":
    for name, write in PAGES.items():
        (DOCS / name).write_text(write(), "utf-8", newline="\n")
