"""The ranked table of `train citation --compare`."""

from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table

from senttool.render.console import MUTED


def draw_comparison(console: Console, comparison: dict[str, Any]) -> None:
    """Draw the rows, which come best first. The baseline is the row without a sampler."""
    console.print(f"{comparison['folds']}-fold cross-validation on the training part", style="bold")
    table = Table("", "classifier", "sampling", "macro-F1", "accuracy", "", box=box.SIMPLE_HEAD, pad_edge=False)
    table.columns[0].justify = table.columns[4].justify = "right"
    best = next(row for row in comparison["rows"] if row["sampling"])
    for rank, row in enumerate(comparison["rows"], 1):
        remark, style = ("saved", "bold") if row is best else ("", "") if row["sampling"] else ("baseline", MUTED)
        scores = f"{row['macro_f1']:.3f} ± {row['macro_f1_sd']:.3f}", f"{row['accuracy']:.3f}"
        table.add_row(str(rank), row["classifier"], row["sampling"], *scores, remark, style=style)
    console.print(table)
