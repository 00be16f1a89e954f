"""Results go to standard output; progress and notes go to standard error."""

import sys
from collections.abc import Iterable
from pathlib import Path

import pandas as pd
from pydantic_core import to_json
from rich import box
from rich.console import Console
from rich.progress import Progress as ProgressBar
from rich.table import Table

from swarmfit.formats.writing import write_atomically
from swarmfit.jobs.tracker import Tracker
from swarmfit.notes import Note, sentences
from swarmfit.present import exports, findings, tables
from swarmfit.study.results import Results
from swarmfit.study.running import Event, execute
from swarmfit.study.source import Source
from swarmfit.study.spec import Study
from swarmfit.study.tasks import Task

# A column's name is text, never markup.
out = Console(markup=False, emoji=False, highlight=False)
err = Console(markup=False, emoji=False, highlight=False, stderr=True)


def carry_out(
    source: Source, study: Study, tasks: list[Task], jobs: int, scheduler: str | None = None, refits: bool = False
) -> Results:
    tracker = Tracker(source, study, tasks, cores=1)
    with ProgressBar(console=err, transient=True, disable=not err.is_terminal) as bar:
        line = bar.add_task("Starting", total=1.0)

        def listen(event: Event) -> None:
            tracker.hear(event)
            bar.update(line, completed=tracker.fraction, description=findings.progress(tracker))

        execute(source, tasks, jobs, listen, scheduler=scheduler, refits=refits)
    return tracker.results


def write_table(table: pd.DataFrame, output: Path | None, title: str) -> None:
    """As CSV on standard output, unless a file is named."""
    if output is None:
        sys.stdout.buffer.write(exports.to_csv(table).removeprefix(b"\xef\xbb\xbf"))
    else:
        is_excel = output.suffix.lower() == ".xlsx"
        write_atomically(output, exports.to_excel({title: table}) if is_excel else exports.to_csv(table))


def print_json(content: object) -> None:
    print(to_json(content, inf_nan_mode="null", ensure_ascii=True).decode())


def print_table(cells: pd.DataFrame) -> None:
    table = Table(*map(str, cells.columns), box=box.SIMPLE_HEAD, pad_edge=False)
    for row in cells.itertuples(index=False):
        table.add_row(*map(str, row))
    (out if out.is_terminal else Console(markup=False, emoji=False, width=200)).print(table)


def print_notes(notes: Iterable[Note]) -> None:
    for note in sentences(notes):
        err.print(f"Note: {note}", soft_wrap=True)


def print_results(results: Results) -> None:
    out.print(f"Predicting {results.study.data.target!r}. {findings.headline(results)}", soft_wrap=True)
    if (repeated := results.cross_validation) is not None:
        print_table(tables.cross_validation_table(repeated, results.labels))
        out.print("On the single split:")
    print_table(tables.score_table(results, ["test"]).drop(columns="Rows"))
