"""The options that say how mail is grouped."""

import math
import re
from collections.abc import Callable
from typing import Any, TypeVar

import click

from mailsort.errors import UsageError
from mailsort.proposing.settings import BASES, COMPLETIONS, MAPPINGS, MAX_FOLDERS, METHODS, VOTES, Settings

_Command = TypeVar("_Command", bound=Callable[..., None])
_LETTERS = dict(zip("abc", MAPPINGS, strict=True))
_OPTIONS = (
    click.option(
        "--folders",
        type=click.IntRange(1, MAX_FOLDERS),
        metavar="K",
        help="Make K new folders, at one level. Default: as many as the mail suggests.",
    ),
    click.option(
        "--loss",
        type=click.FloatRange(0, 1),
        metavar="L",
        help="Put the least certain share L in miscellaneous; 0 files everything. Default: the vote decides.",
    ),
    click.option(
        "--method",
        type=click.Choice(METHODS, case_sensitive=False),
        default="auto",
        help="paper: the published ensemble. monothetic: one term defines each folder.",
    ),
    click.option(
        "--bases",
        metavar="NAME[:K],...",
        help=f"The ensemble's members, each with its own K if you like: {', '.join(BASES)}.",
    ),
    click.option(
        "--mapping",
        type=click.Choice([*MAPPINGS, *_LETTERS], case_sensitive=False),
        metavar="NAME",
        help="How the members' clusters are matched: overlap (A), purity (B) or rules (C).",
    ),
    click.option("--vote", metavar="RULE[:T]", help=f"{', '.join(VOTES)}; with a threshold T from 0 to 1."),
    click.option(
        "--complete",
        type=click.Choice(COMPLETIONS, case_sensitive=False),
        help="Let an SVM, or a transductive one, file the miscellaneous mail.",
    ),
    click.option("--seed", type=click.IntRange(0), default=0, metavar="N", help="Try other random choices."),
)


_RESEARCH = ("method", "bases", "mapping", "vote", "complete", "seed")


class WithResearchOptions(click.Command):
    """Lists the options that choose a published method apart from the everyday ones."""

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        options = [each for each in self.get_params(ctx) if isinstance(each, click.Option)]
        for title, wanted in (("Options", False), ("Research options", True)):
            chosen = (each for each in options if (each.name in _RESEARCH) == wanted)
            with formatter.section(title):
                formatter.write_dl([record for each in chosen if (record := each.get_help_record(ctx))])


def settings_options(command: _Command) -> _Command:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


def settings_from(
    *, bases: str | None, mapping: str | None, vote: str | None, complete: str | None, **plain: Any
) -> Settings:
    rule, _, threshold = (vote or "").lower().partition(":")
    if vote and (rule not in VOTES or not re.fullmatch(r"(0?\.\d+|[01](\.0*)?)?", threshold)):
        raise UsageError(f"--vote cannot be {vote}.", f"Use {', '.join(VOTES)}, or such as majority:0.6.")
    if rule == "unanimous" and threshold:
        raise UsageError("A unanimous vote has no threshold.", f"Use --vote majority:{threshold}.")
    settings = Settings(
        bases=tuple(map(_member, bases.split(","))) if bases else (),
        mapping=_LETTERS.get(mapping or "", mapping),
        vote=next((known for known in VOTES if known == rule), None),
        threshold=float(threshold) if threshold else None,
        completion=complete,
        **plain,
    )
    if math.isnan(settings.loss or 0):
        raise UsageError("--loss is not a number.", "Give a share from 0 to 1, such as 0.2.")
    if settings.method == "monothetic" and settings.uses_parts:
        raise UsageError("The monothetic method has no ensemble.", "Leave out --bases and the like.")
    return settings


def _member(text: str) -> tuple[str, int | None]:
    name, _, k = text.strip().lower().partition(":")
    if name not in BASES or (k and not (k.isdecimal() and len(k) < 9 and 0 < int(k) <= MAX_FOLDERS)):
        raise UsageError(f"--bases cannot hold {text!r}.", f"Use {', '.join(BASES)}, or such as base1:10.")
    return name, int(k) if k else None
