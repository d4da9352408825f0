"""The quality benchmarks run, and report what `mailsort evaluate` does."""

import json
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest

from tests.evaluation.sample import write_directory
from tests.mail import run

BENCHMARKS = Path(__file__).parents[2] / "benchmarks"


@pytest.fixture
def corpora(tmp_path, topics):
    """With five topics, there is only one set of five."""
    chosen = ("family", "landlord", "shop-adverts", "travel", "work")
    labelled = write_directory(tmp_path / "movies", {topic: topics[topic] for topic in chosen})
    with tarfile.open(tmp_path / "movies.tar.xz", "w:xz") as archive:
        archive.add(labelled, ".")
    return tmp_path


def benchmark(script, corpora, *options):
    command = [sys.executable, BENCHMARKS / script, corpora, "--corpus", "movies", *options]
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True, timeout=300).stdout


def evaluated(corpora, *options):
    done = run(
        "evaluate", "--labelled", corpora / "movies", "--no-filing", "--json", "--folders", 5, *options
    )
    return {name: f"{value:.3f}" for name, value in json.loads(done.stdout)["clustering"]["measures"].items()}


def test_the_papers_figures(corpora):
    tables = benchmark("paper.py", corpora, "--sets", "1")
    paper, default = evaluated(corpora, "--mapping", "B"), evaluated(corpora)
    assert f"| movies | 5 | B | {paper['loss']} (0.800) | {paper['error']} (0.361) |" in tables
    assert f"| movies | 5 | {default['loss']} | {default['error']} |" in tables


def test_the_score_of_a_real_run_among_the_peers(corpora):
    table = benchmark("peers.py", corpora, "--system", "mailsort-k")
    assert f"| movies | mailsort-k | 5 | {' | '.join(evaluated(corpora).values())} |" in table
