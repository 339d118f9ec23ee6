"""Writes the pages that come from the code: `python -m docs.generate`. A test fails when one is stale."""

from functools import partial
from pathlib import Path

from docs.animation import animation
from nnstep.catalog import algorithms, other_names, work_class
from nnstep.cli import nnstep
from nnstep.reading.fields import OTHER_NAMES

DOCS = Path(__file__).parent
NOTICE = "<!-- Written by `python -m docs.generate`. Edit the code that it comes from. -->"

_SCENARIOS = """# Scenario reference

A scenario is one exercise, as a YAML file in UTF-8 or UTF-16. Begin with a starter, and look up further keys here.
`nnstep schema` gives them to an editor as a JSON Schema.

```console
$ nnstep new perceptron mine.yaml
Wrote mine.yaml
Edit it, then: nnstep run mine.yaml
```

- A number means what was typed: `0.1` is one tenth, and `1/3`, `1e-3`, `.5` and `−0.5` are numbers.
- A name stays text: `no`, `010` and `1.10` are three items.
- Keys and choices may be in any letter case. An unknown or repeated key is an error, and so is one that
  would be ignored.
- `--set KEY=VALUE` changes a key for one run. `--set layers.1.bias=0` reaches inside, counting from 1, and
  `--set round=` removes a key.

## Writing it as it is printed

Values may be copied from a lesson or a book.

| For | Write any of |
|---|---|
| A number | `−½`, `60%`, `3/8 = 37.5%`, `1.5×10⁻³`, `ln(20)`, `1/√2` |
| A vector | `[1, 2]`, `(1, 2)`, `[1 2]`, `[1; 2]`, each with or without `ᵀ`, `^T` or `'` |
| A matrix | `[[1, 2], [3, 4]]`, `[(1, 2), (3, 4)]`, `[1 2; 3 4]`. A transpose mark is refused. |
| A basket | `[a, b]`, `{a, b}`, `a, b`, `∅` |
| A sample's `x` and `d` | A book's letters: `p` or `z`; `y`, `t` or `T` |

- `1-3` and `1 -1` are refused as numbers, since they may be a range or a vector.
- A key may be written by its other names in the tables below, or as its symbol in the scenario's `notation`: under
  `han-kamber`, `θ` is `bias` and `l` is `learning_rate`. A weight's printed name, such as `w14`, is a key too.
- `sgn` is `step` if a target is 0, and `sign` if one is −1. Otherwise nnstep asks.
- Weights numbered `w1`, `w2` … go layer by layer and, within a layer, unit by unit; with `rows: inputs`, input by
  input. Beside them, `b1`, `b2` … are one for each layer or one for each unit. The lesson says which is which.

```yaml
# printed.yaml
algorithm: bp
η: ½
layers: 2-2-2
weights: {w1: 0.15, w2: 0.2, w3: 0.25, w4: 0.3, w5: 0.4, w6: 0.45, w7: 0.5, w8: 0.55, b1: 0.35, b2: 0.6}
samples:
  - {x: (0.05, 0.1)ᵀ, y: (0.01, 0.99)ᵀ}
```

```console
$ nnstep run printed.yaml --set w1=0.1
```

## The algorithms

In a name, letter case, hyphens and a last word such as `rule`, `network`, 算法 or 学习规则 do not matter.
`run` and `new` take these names too. Each also has the [keys of every algorithm](#for-every-algorithm).
"""

_SLIPS = """## Slips

`slip: NAME` makes one of these mistakes on purpose. [Checking answers](checking.md#slips) explains those of networks
and Apriori; for any other, the lesson says what went wrong.
"""


def _options(schema):
    return [
        schema,
        *(part for key in ("anyOf", "items") for inner in _listed(schema.get(key)) for part in _options(inner)),
    ]


def _listed(value):
    return value if isinstance(value, list) else [value] if value else []


def _also(names):
    return ", ".join(f"`{name}`" for name in names)


def _row(key, schema, group):
    """A key's line of the table. `group` is the schema of the mapping that it is in."""
    enums = [option for option in _options(schema) if "enum" in option]
    choices = dict.fromkeys(
        choice for option in enums if option.get("title") != OTHER_NAMES for choice in option["enum"]
    )
    others = dict.fromkeys(choice for option in enums for choice in option["enum"] if choice not in choices)
    words = [schema["description"]]
    if key in (*group["required"], *(each["anyOf"][0]["required"][0] for each in group.get("allOf", ()))):
        words.append("Required.")
    if key != "slip" and any(f"`{choice}`" not in schema["description"] for choice in choices):
        words.append(f"Choices: {_also(choices)}.")
    if others:
        words.append(f"They may also be written {_also(others)}.")
    patterns = (pattern for pattern, same in group["patternProperties"].items() if same["title"] == key)
    names = [name.replace("\\", "") for pattern in patterns for name in pattern[2:-2].split("|")]
    return f"| {_also([key, *names])} | {' '.join(words)} |"


def _whose(takers):
    """The algorithms that take a key, in few words."""
    if not (others := [name for name in algorithms() if name not in takers]):
        return "every algorithm"
    return f"every algorithm but {_also(others)}" if len(others) < len(takers) / 2 else _also(takers)


def _table(heading, rows):
    return "\n".join([f"{heading}\n", "| Key | Meaning |", "|---|---|", *rows, ""])


def _grouped(rows):
    """A table for each set of algorithms that share some rows. `rows` has pairs of a row and an algorithm."""
    takers, tables = {}, {}
    for row, algorithm in dict.fromkeys(rows):
        takers.setdefault(row, []).append(algorithm)
    for row, names in takers.items():
        tables.setdefault(_whose(names), []).append(row)
    return [_table(f"### For {whose}", rows) for whose, rows in tables.items()]


def _rows(group):
    return {key: _row(key, entry, group) for key, entry in group["properties"].items()}


def _inner_rows(key, schemas):
    for algorithm, schema in schemas.items():
        for option in _options(schema["properties"].get(key, {})):
            if "required" in option:
                yield from ((row, algorithm) for row in _rows(option).values())


def _index(rows):
    """Each algorithm's keys, but for those that all take."""
    shared = set.intersection(*map(set, rows.values()))
    for algorithm, names in other_names().items():
        yield f"| `{algorithm}` | {_also(names)} | {_also(key for key in rows[algorithm] if key not in shared)} |"


def _slips(schemas):
    takers = {}
    for algorithm, schema in schemas.items():
        options = _options(schema["properties"].get("slip", {}))
        if names := _also(name for option in options for name in option.get("enum", ())):
            takers.setdefault(names, []).append(algorithm)
    return [f"| {_also(algorithms)} | {names} |" for names, algorithms in takers.items()]


def scenarios():
    schemas = {name: work_class(name).schema(name) for name in algorithms()}
    rows = {name: _rows(schema) for name, schema in schemas.items()}
    parts = [NOTICE, _SCENARIOS, "| Algorithm | Other names | Its keys |", "|---|---|---|", *_index(rows), ""]
    parts += ["## Keys\n", *_grouped((row, name) for name in rows for row in rows[name].values())]
    for key in ("data", "layers", "optimizer", "vary"):
        parts += [f"## Under `{key}`\n", *_grouped(_inner_rows(key, schemas))]
    parts += [_SLIPS, "| Algorithm | Slips |", "|---|---|", *_slips(schemas), ""]
    return "\n".join(parts)


def commands():
    parts = [
        f"{NOTICE}\n# Commands\n\nThis is each command's `--help`. "
        "To begin, see [teaching](teaching.md) or [studying](studying.md).\n\n"
        "Results go to standard output; errors and progress go to standard error.\n"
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
