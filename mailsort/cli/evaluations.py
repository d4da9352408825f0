"""An evaluation as people and programs read it."""

import shutil
import textwrap

import msgspec

from mailsort.classifier.replay import Replay
from mailsort.cli.plot import MARK, plot
from mailsort.cli.proposals import heading, show_unreadable
from mailsort.cli.terminal import say
from mailsort.evaluation.evaluate import Evaluation
from mailsort.evaluation.recovery import Recovery, Unanimity
from mailsort.text import counted

FEW = 200
"""With fewer messages, a single one changes the figures for filing by over a percent."""
_WIDEST = 100


def as_data(value: object) -> object:
    """With the names of every field, which JSON would drop from a named tuple."""
    if isinstance(value, msgspec.Struct):
        return as_data(msgspec.structs.asdict(value))
    if hasattr(value, "_asdict"):
        return as_data(value._asdict())
    if isinstance(value, dict):
        return {name: as_data(item) for name, item in value.items()}
    return list(map(as_data, value)) if isinstance(value, list) else value


def show(evaluation: Evaluation) -> None:
    messages = sum(evaluation.folders.values())
    heading("Finding folders", f"{counted(messages, 'message')} from {len(evaluation.folders):,} folders")
    _show_clustering(evaluation.clustering)
    if evaluation.clustering.unanimity:
        _show_model(evaluation.clustering.unanimity)
    if evaluation.filing:
        _show_filing(evaluation.filing)
    _show_folders(evaluation)
    if messages < FEW:
        _paragraph("With so little mail, these figures are only a rough guide.", "")
    if evaluation.unlabelled:
        _paragraph(
            f"Clustered but not scored: {counted(evaluation.unlabelled, 'message')} with no label.", ""
        )
    if evaluation.shared:
        shared = counted(evaluation.shared, "message")
        _paragraph(f"In several folders, of which only one counts as right: {shared}.", "")
    show_unreadable(evaluation.unreadable)
    say("Nothing was moved.")


def _show_clustering(found: Recovery) -> None:
    measures = found.measures
    if measures.loss == 1:
        _paragraph(
            "With the folders hidden, this mail forms no clear groups, and `reorganize` would file none of "
            "it. `--folders K --loss 0` files it regardless."
        )
        return
    _paragraph(
        f"With the folders hidden, `reorganize` would make {counted(found.folders, 'folder')} and file "
        f"{_share(1 - measures.loss)} of this mail. Of the filed mail, {_share(1 - measures.misfiled)} "
        "would be in a new folder that is chiefly made of its old one."
    )
    for name, figure, meaning in (
        ("loss", f"{measures.loss:.1%}", "of the mail is not filed"),
        ("misfiled", f"{measures.misfiled:.1%}", "of the filed mail is among another folder's"),
        ("error", f"{measures.error:.1%}", "of it is wrong, if splitting a folder is wrong too"),
        ("F", f"{measures.f:.3f}", "BCubed, up to 1: mixing, splitting and the bin all cost"),
        ("NMI", f"{measures.nmi:.3f}", "up to 1: how much the new folders tell of the old"),
    ):
        say(f"  {name:<9}{figure:>6}  {meaning}")
    say()
    heading("Error against loss", f"--loss sets the size of the bin, and {MARK} marks this run")
    for line in plot(found.curve, measures):
        say(f"  {line}")
    say()


def _show_model(vote: Unanimity) -> None:
    heading("The paper's model", f"{vote.members} clusterings of {counted(vote.messages, 'message')}")
    _paragraph(
        "If mail were filed only where all the clusterings agree. The model is made for two folders: with "
        "more it tends to predict too little loss and too much error."
    )
    say(f"  {'':<28}{'loss':>7}{'error':>8}")
    names = ("predicted, general form", "predicted, equal covariance", "observed")
    for name, (loss, error) in zip(names, vote.outcomes, strict=True):
        say(f"  {name:<28}{loss:>7.1%}{f'{error:.1%}' if loss < 1 else '-':>8}")
    say()


def _show_filing(filing: Replay) -> None:
    overall = filing.overall
    heading("Filing new mail", f"the newer {counted(overall.arrived, 'message')}, in date order")
    start = "Having learned the older half, and with your corrections along the way, `sort` would"
    if overall.precision is None:
        _paragraph(f"{start} be sure of none of this mail, and leave it all in the inbox.")
    else:
        _paragraph(
            f"{start} file {_share(overall.coverage)} of this mail (coverage) and leave the rest in the "
            f"inbox. Of the {overall.received:,} filed, {_share(overall.precision)} would be where you put "
            "them (precision). Mail that belongs in none of these folders was not tried."
        )


def _show_folders(evaluation: Evaluation) -> None:
    heading("Folder by folder", "together: the share that ends up in one new folder")
    titles = ("messages", "together", "arrived", "coverage", "precision")
    _row(titles if evaluation.filing else titles[:2], "folder")
    for name, size in sorted(evaluation.folders.items(), key=lambda folder: -folder[1]):
        cells = [f"{size:,}", _share(evaluation.clustering.together[name])]
        if evaluation.filing:
            score = evaluation.filing.folders[name]
            coverage = score.coverage if score.arrived else None
            cells += [f"{score.arrived:,}", _share(coverage), _share(score.precision)]
        _row(tuple(cells), name)
    say()


def _row(cells: tuple[str, ...], name: str) -> None:
    # The name comes last, so that no length or script can push the figures out of line.
    say(f"{''.join(f'{cell:>10}' for cell in cells)}  {name}")


def _paragraph(text: str, indent: str = "  ") -> None:
    width = min(_WIDEST, max(40, shutil.get_terminal_size().columns))
    for line in textwrap.wrap(text, width, initial_indent=indent, subsequent_indent=indent):
        say(line)
    say()


def _share(share: float | None) -> str:
    """Never rounded to all or nothing."""
    if share is None:
        return "-"
    return f"{min(max(share, 0.01), 0.99) if 0 < share < 1 else share:.0%}"
