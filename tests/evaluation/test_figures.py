"""The figures are those of what `reorganize` really does."""

import random

import numpy as np
import pytest

from mailsort.cli.plot import plot
from mailsort.clustering.measures import Measures, measure
from mailsort.evaluation.evaluate import evaluate_pool
from mailsort.evaluation.pool import pool_directory
from mailsort.proposing.settings import Settings
from tests.evaluation.sample import write_directory, write_maildir
from tests.proposing.mailboxes import letter, proposal_for


def evaluation_of(root, labels, **settings):
    return evaluate_pool(pool_directory(write_directory(root, labels)), Settings(**settings), None)


def letters(topic, count, **headers):
    chance = random.Random(topic)
    return [letter(topic, chance, **headers) for _ in range(count)]


@pytest.mark.parametrize(
    "settings",
    [{}, {"folders": 5, "loss": 0.3}, {"method": "paper"}, {"method": "monothetic", "loss": 0}],
    ids=str,
)
def test_the_measures_are_those_of_the_proposal_for_the_pooled_mail(tmp_path, topics, settings):
    numbers = {content: number for number, topic in enumerate(topics.values()) for content in topic}
    proposal = proposal_for(write_maildir(tmp_path / "Mail", {"INBOX": numbers}), **settings)
    truth = np.array([numbers[(tmp_path / file.path).read_bytes()] for file in proposal.survey.files])
    found = evaluation_of(tmp_path / "in", topics, **settings).clustering
    assert found.measures == pytest.approx(measure(truth, proposal.labels))
    assert found.folders == len(set(proposal.labels[proposal.labels >= 0]))


def test_a_folder_of_two_topics_is_an_error_but_not_misfiled(tmp_path):
    labels = {"hobbies": letters("hockey", 60) + letters("garden", 40), "house": letters("mortgage", 100)}
    found = evaluation_of(tmp_path / "in", labels, folders=3, loss=0).clustering
    assert found.measures[:3] == pytest.approx((0, 0.2, 0))
    assert found.together == {"hobbies": 0.6, "house": 1}


def test_the_model_is_compared_with_the_papers_own_vote(tmp_path, topics):
    found = evaluation_of(tmp_path / "in", topics, method="paper", folders=12).clustering
    assert (found.unanimity.members, found.unanimity.messages) == (3, sum(map(len, topics.values())))
    assert found.unanimity.outcomes.observed.loss == pytest.approx(found.measures.loss)
    # Only a message that shares no term with another has no label at all.
    assert found.curve[0].loss < 0.01


def test_the_model_leaves_out_lists_and_needs_several_members(tmp_path):
    labels = {
        "list": letters("hockey", 40, list_id="<hockey.example.org>"),
        "garden": letters("garden", 40),
        "house": letters("mortgage", 40),
    }
    vote = evaluation_of(tmp_path / "in", labels).clustering.unanimity
    assert vote.messages == 80
    assert vote.outcomes.observed.loss < 0.2
    assert evaluation_of(tmp_path / "in", labels, bases=(("em", None),)).clustering.unanimity is None


def test_unlabelled_mail_and_copies_are_counted(tmp_path):
    garden = letters("garden", 30)
    labels = {"garden": garden, "house": letters("mortgage", 30) + garden[:2], "": letters("hockey", 30)}
    evaluation = evaluation_of(tmp_path / "in", labels, folders=3, loss=0)
    assert (evaluation.unlabelled, evaluation.shared, evaluation.clustering.folders) == (30, 2, 3)
    assert evaluation.clustering.measures.error == pytest.approx(2 / 62)


def test_the_plot_puts_each_point_at_its_place():
    first, marked, last = (Measures(*point, 0, 0, 0) for point in ((0, 0.16), (0.2, 0.08), (0.9, 0)))
    rows = dict(line.split("|") for line in plot([first, last], marked) if "|" in line)
    rows = {label.strip(): row for label, row in rows.items()}
    assert rows["16%"].startswith(".")
    assert rows["8%"].index("o") == 10
    assert len(rows["0%"]) == 46
