import numpy as np
import pytest

from mailsort.classifier.classifier import Classifier
from mailsort.classifier.decision import Example, Standing
from mailsort.classifier.examples import Examples
from mailsort.classifier.model import train
from mailsort.classifier.themes import themed_classes
from tests.classifier.arrays import traits, vectors
from tests.filing.topics import WORDS, parsed

EVERY_TOPIC = list(range(10))


def has_theme(folder, unfiled, elsewhere=(), threads=None, **columns):
    """Each list holds the topic of each message, and a topic is a term."""
    terms = np.array([*folder, *unfiled, *elsewhere])
    labels = np.repeat([1, 0, 2], [len(folder), len(unfiled), len(elsewhere)])
    count = len(terms)
    examples = Examples(vectors(terms, 40), traits(count, **columns), np.zeros(count), labels, np.ones(count))
    return themed_classes(examples, np.arange(count) if threads is None else np.array(threads), 3)[1]


def test_a_sample_of_the_inbox_has_no_theme():
    assert not has_theme(EVERY_TOPIC * 2, EVERY_TOPIC * 8)


def test_a_sample_of_the_other_folders_has_none():
    assert not has_theme(EVERY_TOPIC * 2, [], EVERY_TOPIC * 8)


def test_other_folders_do_not_lend_one_to_a_sample_of_a_small_inbox():
    assert not has_theme(EVERY_TOPIC * 3, EVERY_TOPIC * 4, [20] * 200)


def test_a_few_topics_of_many_are_a_theme_however_large_their_backlog():
    assert has_theme([0, 1, 2, 3] * 5, list(range(40)) * 60)


def test_one_topic_is_a_theme_even_if_the_inbox_has_no_other():
    assert has_theme([0] * 20, [0] * 80)


def test_many_topics_that_are_nowhere_else_are_a_theme():
    """All mail shares a heavy term, so the cosines differ little. The neighbours tell."""
    terms, labels = np.arange(400) % 40, (np.arange(400) % 40 < 20).astype(int)
    rows = vectors(terms, 41) * 2 + vectors([40] * 400, 41)
    examples = Examples(rows, traits(400), np.zeros(400), labels, np.ones(400))
    assert themed_classes(examples, np.arange(400), 2)[1]


def test_one_list_is_a_theme_whatever_is_said_there():
    assert has_theme(EVERY_TOPIC * 2, EVERY_TOPIC * 8, list=5)


def test_whole_threads_do_not_make_a_theme():
    threads = [*np.repeat(EVERY_TOPIC, 12), *range(10, 90)]
    assert not has_theme(np.repeat(EVERY_TOPIC, 12), EVERY_TOPIC * 8, threads=threads)
    one_long_thread = [0] * 40 + list(range(1, 101))
    assert not has_theme([0] * 40 + EVERY_TOPIC * 2, EVERY_TOPIC * 8, threads=one_long_thread)


def test_a_few_messages_are_not_called_a_junk_drawer():
    assert has_theme(EVERY_TOPIC[:7], EVERY_TOPIC * 8)


@pytest.mark.parametrize("lesson", [False, True])
def test_new_mail_is_not_filed_in_a_to_do_folder(lesson):
    known = [Example(parsed(topic), topic if turn % 5 else "To do") for turn in range(15) for topic in WORDS]
    odd = {"sender": "odd@x", "subject": "quokka", "words": "quokka wombat numbat"}
    known += [Example(parsed("Bank", **odd), "To do", Standing.MOVED) for _ in range(3)]
    classifier = Classifier(train(known), (), known[-3:] if lesson else ())
    (decision,) = classifier.decide([parsed("Bank", **odd)], 0.6)
    assert (classifier.model.unthemed, decision.folder) == (["To do"], None)
    assert "To do" not in dict(decision.likely)
