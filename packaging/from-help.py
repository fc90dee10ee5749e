#!/usr/bin/env python3
"""Usage: from-help.py TEMPLATE OUTPUT PROGRAM...

Fills a man page or the bash completion with what the programs print for --help, so that neither can fall behind them.
"""

import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

OPTION_LINE = re.compile(r"  (-[\w-]+(?:, -[\w-]+)*)(?:[= ](\S+(?: \S+)?))? {2,}(\S.*)")
OPTION_IN_TEXT = re.compile(r"(?<![\w-])(--?[a-z][a-z-]*)(?: ([A-Z]+))?")


@dataclass(frozen=True)
class Option:
    names: tuple[str, ...]
    value: str
    text: str


@dataclass
class Help:
    program: str
    command: str
    usages: list[str]
    options: list[Option]
    paragraphs: list[str]


def run(*words: str) -> str:
    """In English, and with none of the builder's own presets."""
    with tempfile.TemporaryDirectory() as home:
        folders = {f"XDG_{kind}_HOME": home for kind in ("CACHE", "CONFIG", "DATA", "STATE")}
        plain = {"LC_ALL": "C.UTF-8", "LANGUAGE": "", "ASAN_OPTIONS": "detect_leaks=0"}
        return subprocess.run(words, env=os.environ | folders | plain, check=True, stdout=subprocess.PIPE,
                              encoding="utf-8").stdout


def read_help(program: str, command: str) -> Help:
    result = Help(Path(program).name, command, [], [], [])
    for block in run(program, *command.split(), "--help").strip().split("\n\n"):
        lines = block.strip("\n").splitlines()
        matches = [OPTION_LINE.fullmatch(line) for line in lines]
        if block.startswith("Usage:"):
            result.usages = block.removeprefix("Usage:").strip().splitlines()
        elif any(matches):
            result.options += [Option(tuple(m[1].split(", ")), m[2] or "", m[3]) for m in matches if m]
            for line, match in zip(lines, matches):
                if not match and not line.endswith("Options:"):
                    sys.exit(f"cannot read this line of the help of {program} {command}: {line}")
        elif lines:
            result.paragraphs.append("\n".join(lines))
    if not result.usages:
        sys.exit(f"the help of {program} {command} has no usage")
    return result


def read_helps(program: str) -> list[Help]:
    """One for each command, or the program's own if it has none."""
    commands = re.search(r"^Commands:\n((?:  .*\n)+)", run(program, "--help"), re.MULTILINE)
    names = [line.split()[0] for line in commands[1].splitlines()] if commands else [""]
    return [read_help(program, name) for name in names]


def roff(text: str) -> str:
    escaped = text.replace("\\", r"\e").replace("-", r"\-").replace("'", r"\(aq")
    escaped = re.sub(r"[^\0-\x7f]", lambda m: "..." if m[0] == "…" else rf"\[u{ord(m[0]):04X}]", escaped)
    return re.sub(r"^\.", r"\\&.", escaped, flags=re.MULTILINE)


def roff_options(options: list[Option]) -> list[str]:
    lines: list[str] = []
    for option in options:
        names = ", ".join(rf"\fB{roff(name)}\fR" for name in option.names)
        lines += [".TP", names + (rf" \fI{roff(option.value)}\fR" if option.value else ""), roff(option.text)]
    return lines


def roff_paragraph(paragraph: str) -> list[str]:
    """Indented lines are examples, and keep their shape."""
    shaped = re.sub(r"(?:^  .*\n?)+", lambda m: f".EX\n{m[0].rstrip()}\n.EE\n", roff(paragraph), flags=re.MULTILINE)
    return [".PP", shaped.rstrip()]


def find_shared_options(helps: list[Help]) -> list[Option]:
    """Those that are the same in each command that GOption parses and that opens a trace."""
    openers = [each for each in helps if any("--symbols" in option.names for option in each.options)]
    return [option for option in openers[0].options if all(option in each.options for each in openers)]


def make_commands(helps: list[Help]) -> str:
    shared = find_shared_options(helps)
    lines: list[str] = []
    for each in helps:
        lines += [f".SS {each.command}", "\n.br\n".join(rf"\fB{roff(usage.strip())}\fR" for usage in each.usages)]
        lines += roff_paragraph(each.paragraphs[0])
        lines += roff_options([option for option in each.options if option not in shared])
        for paragraph in each.paragraphs[1:]:
            lines += roff_paragraph(paragraph)
    return "\n".join(lines)


def describe_value(option: Option) -> str:
    """What to offer after the option: a kind in capitals, or the choices that its text lists."""
    if option.value in ("FORMAT", "TYPE"):
        choices = re.sub(r" \(.*?\)", "", option.text).split(";")[0]
        return " ".join(choice.split()[0] for choice in re.split(r",? or |, ", choices))
    if option.names[-1] in ("--table", "--preset"):
        return option.names[-1].lstrip("-").upper()
    return option.value.rstrip("…")


def bash_map(name: str, entries: dict[str, str]) -> str:
    lines = [f"  [{shlex.quote(key)}]={shlex.quote(value)}\n" for key, value in entries.items()]
    return f"declare -gA {name}=(\n{''.join(lines)})"


def make_option_maps(helps: list[Help]) -> str:
    options: dict[str, str] = {}
    values: dict[str, str] = {}
    for each in helps:
        kinds = {name: describe_value(option) for option in each.options for name in option.names}
        if "--help" not in kinds:
            # A command with a parser of its own names some options only in its usage and text.
            known = {name: describe_value(option) for option in find_shared_options(helps) for name in option.names}
            for name, value in OPTION_IN_TEXT.findall(" ".join(each.usages + each.paragraphs + ["--help"])):
                kinds.setdefault(name, known.get(name, value))
        options[each.command or each.program] = " ".join(kinds)
        values |= {f"{each.command or each.program} {name}": kind for name, kind in kinds.items() if kind}
    return "\n".join([f"_goldbar_commands='{' '.join(each.command for each in helps if each.command)}'",
                      bash_map("_goldbar_options", options), bash_map("_goldbar_values", values)])


def make_table_maps(cli: str) -> str:
    with tempfile.TemporaryDirectory() as folder:
        run(cli, "demo", f"{folder}/demo.etl")
        tables = json.loads(run(cli, "tables", f"{folder}/demo.etl", "--format", "json"))["tables"]
    return "\n".join(
        bash_map(f"_goldbar_{part}", {table["name"]: "\n".join(item["name"] for item in table[part]) for table in tables})
        for part in ("columns", "presets"))


def main(template: str, output: str, *paths: str) -> None:
    programs = [os.path.abspath(path) for path in paths]
    helps = [each for program in programs for each in read_helps(program)]
    makers: dict[str, Callable[[], str]] = {
        "VERSION": lambda: run(programs[0], "--version").split()[-1],
        "COMMANDS": lambda: make_commands(helps),
        "SHARED_OPTIONS": lambda: "\n".join(roff_options(find_shared_options(helps))),
        "OPTION_MAPS": lambda: make_option_maps(helps),
        "TABLE_MAPS": lambda: make_table_maps(programs[0]),
    }
    text = re.sub(r"@([A-Z_]+)@", lambda m: makers[m[1]](), Path(template).read_text(encoding="utf-8"))
    Path(output).write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
