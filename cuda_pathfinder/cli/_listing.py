"""What a locater chose and passed over, as the table and the JSON of `list` and `doctor`."""

from __future__ import annotations

import os
import re
from typing import NamedTuple

from .. import CUDALocater, Location
from .._doctor.facts import Setup
from .._doctor.rows import row_of
from .._inventory import Entry, dotted, major_reason, place_of
from .._messages import program_name
from ._output import aligned, counted, paint, say, short_path, wrap


class TableRow(NamedTuple):
    """A component's files in one installation."""

    component: str
    kinds: str
    source: str
    root: str
    version: str | None
    release: str | None
    major: int | None
    shadowed: bool = False


def location_json(location: Location) -> dict[str, object]:
    return {
        "paths": location.paths,
        "source": location.source,
        "root": location.root,
        "version": dotted(location.version),
        "release": dotted(location.release),
        "cuda_major": location.cuda_major,
    }


def inventory_json(locater: CUDALocater, entries: list[Entry], *, everything: bool) -> dict[str, object]:
    components = {}
    for entry in entries:
        item: dict[str, object] = {kind: location_json(found) for kind, found in entry.chosen.items()}
        if everything:
            item["shadowed"] = [{"kind": kind, **location_json(found)} for kind, found in entry.shadowed]
        if item:
            components[entry.component.name] = item
    return {
        "cuda_major": locater.cuda_major,
        "reason": major_reason(locater) if locater.cuda_major else None,
        "components": components,
        "missing": [entry.component.name for entry in entries if not entry.chosen],
    }


def choice_of_major(locater: CUDALocater, entries: list[Entry], *, always: bool = False) -> str | None:
    """The reason for the major, where there was a choice."""
    seen = [found for entry in entries for _, found in (*entry.chosen.items(), *entry.shadowed)]
    if not always and {found.cuda_major for found in seen} - {None} == {locater.cuda_major}:
        return None
    files = [at.paths[0] for entry in entries for kind, at in entry.chosen.items() if kind != "include"]
    return major_reason(locater, files) if locater.cuda_major else None


def show_major(major: int | None, is_found: bool, reason: str | None) -> None:
    if not major or not is_found:
        say(paint(f"No CUDA {f'{major} ' if major else ''}toolkit was found.", "bold"))
        return
    say(paint(f"Using CUDA {major}", "bold"))
    if reason:
        say(*wrap(f"because {reason}.", "  "))


def table_rows(entries: list[Entry], *, everything: bool = False) -> list[TableRow]:
    rows = []
    for shadowed in (False, True) if everything else (False,):
        for entry in entries:
            for kind, at in entry.shadowed if shadowed else entry.chosen.items():
                numbers = dotted(at.version), dotted(at.release), at.cuda_major
                rows.append(TableRow(entry.component.name, kind, at.source, at.root, *numbers, shadowed))
    return rows


def _joined(rows: list[TableRow]) -> list[TableRow]:
    """One for each installation that a component's files come from."""
    alike: dict[object, list[TableRow]] = {}
    for row in rows:
        alike.setdefault((row.component, row.root, row.shadowed, row.major), []).append(row)
    return [same[0]._replace(kinds=" ".join(dict.fromkeys(r.kinds for r in same))) for same in alike.values()]


def _common_folder(roots: list[str]) -> str:
    """A saved report's paths may be another system's, which os.path.commonpath would spell anew."""
    parts = [re.split(r"(?=[/\\])", root) for root in roots]
    return "".join(os.path.commonprefix(parts)) or os.sep  # noqa: RUF071 (It is given lists of parts.)


def _cells(row: TableRow, place: str, mixed: bool) -> list[str]:
    return [
        f"  {row.component}",
        row.version or "-",
        f"{row.release or row.major or '-'}{' (!)' if mixed else ''}",
        row.kinds,
        re.sub(r"\Anvidia[/\\]", "", row.root[len(place) :].strip("/\\")),
    ]


def show_table(given: list[TableRow], major: int | None) -> None:
    places: dict[tuple[bool, str], list[TableRow]] = {}
    for row in _joined(given):
        places.setdefault(
            (row.shadowed, place_of(row_of(Setup(), row.component).wheel_dirs, row.source, row.root)), []
        ).append(row)
    if not places:
        return

    def is_mixed(row: TableRow) -> bool:
        return not row.shadowed and row.major not in (None, major)

    headings, table = [], []
    for (shadowed, place), rows in places.items():
        place = _common_folder([row.root for row in rows]) if place else place
        sources = ", ".join(dict.fromkeys(row.source for row in rows))
        headings.append(f"{sources}{' (shadowed)' if shadowed else ''}: {short_path(place)}")
        table += [_cells(row, place, is_mixed(row)) for row in rows]
    titles = ["  COMPONENT", "VERSION", "CUDA", "FILES", "FOLDER" if any(row[-1] for row in table) else ""]
    lines = iter(aligned([titles, *table]))
    say("", paint(next(lines), "dim"))
    for number, (heading, rows) in enumerate(zip(headings, places.values(), strict=True)):
        say(("\n" if number else "") + paint(heading, "cyan"))
        for row in rows:
            say(paint(next(lines), "dim" if row.shadowed else "yellow" if is_mixed(row) else None))
    if any(is_mixed(row) for rows in places.values() for row in rows):
        say("", f"(!) not for CUDA {major}")


def show_problem_count(locater: CUDALocater) -> None:
    if problems := locater.check():
        say("", paint(f"{counted(len(problems), 'problem')}: run `{program_name()} doctor`.", "yellow"))
