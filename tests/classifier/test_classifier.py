import json
from pathlib import Path

import pytest

from mailsort.classifier.classifier import Classifier
from mailsort.classifier.decision import Example, Prediction, Standing
from mailsort.classifier.examples import choose_examples
from mailsort.classifier.model import train, train_for_pile
from mailsort.classifier.replay import replay
from mailsort.features.corpus import build_corpus
from mailsort.reading.message import Message
from mailsort.reading.parse import read_message
from mailsort.store.models import Provenance, load_model, save_model
from tests.filing.topics import FOLDERS, WORDS, parsed
from tests.mail import mail_files

PROJECT = Path(__file__).parents[2]


def examples(each=12):
    return [Example(parsed(topic), topic) for _ in range(each) for topic in FOLDERS]


def folders(classifier, messages, precision=0.95):
    return [decision.folder for decision in classifier.decide(messages, precision)]


def test_a_saved_model_decides_the_same(tmp_path):
    model, new = train(examples()), [parsed(topic) for topic in (*FOLDERS, "Sailing")]
    save_model(tmp_path / "model.npz", model, provenance := Provenance("token", 3, 1.5))
    loaded, found = load_model(tmp_path / "model.npz")
    assert found == provenance
    assert Classifier(loaded).decide(new, 0.95) == Classifier(model).decide(new, 0.95)


def test_the_reason_names_the_sender_and_words_of_the_message():
    message = parsed("Bank")
    (decision,) = Classifier(train(examples())).decide([message], 0.95)
    history, _, words = decision.reason.partition(" Words that point there: ")
    assert history == "The last 12 messages from office@bank.example went there."
    assert set(words.rstrip(".").split(", ")) <= {*message.words.split(), *message.subject.split()}


def test_a_list_goes_to_its_folder_whatever_is_said_there():
    known = [Example(parsed("Sailing", list_id="crew.x", automated=True), "Crew") for _ in range(6)]
    off_topic = parsed("Offers", list_id="crew.x", automated=True)
    other_list = parsed("Offers", list_id="deals.x", automated=True)
    assert folders(Classifier(train(examples() + known)), [off_topic, other_list]) == ["Crew", None]


def test_a_sender_with_two_folders_is_told_apart_by_words():
    topics = ["Sailing", "Offers"]
    known = [Example(parsed(topic, sender="shop@x"), topic) for topic in topics * 15]
    new = [parsed(topic, sender="shop@x") for topic in topics]
    assert folders(Classifier(train(examples() + known)), new) == topics


def test_mail_that_the_user_keeps_taking_out_stays_out():
    back = [
        Example(parsed("Bank", sender="vip@bank.example"), None, Standing.MOVED, "Bank") for _ in range(6)
    ]
    new = [parsed("Bank", sender="vip@bank.example"), parsed("Bank")]
    assert folders(Classifier(train(back + examples())), new) == [None, "Bank"]


@pytest.mark.parametrize("known", [[Message("a")], [Message("a"), Message("b")], [Message("a", words="one")]])
def test_examples_with_next_to_nothing_in_them_claim_nothing(known):
    classifier = Classifier(train([Example(message, "Odd") for message in known]))
    assert folders(classifier, [Message("c"), parsed("Bank")]) == [None, None]


def test_the_likeliest_folders_are_offered_even_for_mail_that_stays():
    known = examples() + [Example(parsed("Offers"), "Offers") for _ in range(12)]
    words = "compost tomato seedling mulch statement balance"
    (decision,) = Classifier(train(known)).decide([parsed("Sailing", words=words)], 0.95)
    assert decision.folder is None
    assert len(decision.likely) == 3
    assert [folder for folder, _ in decision.likely[:2]] == ["Garden", "Bank"]


def test_corrections_hold_back_a_folder_before_any_training():
    classifier, new = (
        Classifier(train(examples())),
        [parsed("Bank", sender="new@x"), parsed("Choir", sender="new@x")],
    )
    precision = 1 - (1 - min(each.confidence for each in classifier.decide(new, 0.5))) / 0.5
    assert folders(classifier, new, precision) == ["Bank", "Choir"]
    lately = [Prediction("Bank", 0.99, filed=True, corrected=True)] * 30
    assert [each.folder for each in classifier.decide(new, precision, lately)] == [None, "Choir"]


def test_a_folders_doubtful_company_lowers_the_confidence_of_its_next_message():
    classifier, new = Classifier(train(examples())), [parsed("Bank", sender="new@x")]
    good, bad = (classifier.decide(new, 0.95, [Prediction("Bank", p)] * 100)[0] for p in (0.99, 0.3))
    assert good.likely == bad.likely
    assert 1 - bad.confidence > 2 * (1 - good.confidence)


def test_a_folders_backlog_in_the_inbox_is_no_counter_example():
    unfiled = [Example(parsed(topic), None) for topic in ("Bank", "Sailing") * 5]
    model = train(examples() + unfiled)
    kept = [each.message.key.encode() in model.keys.tolist() for each in unfiled]
    assert kept == [False, True] * 5


def test_a_pile_is_matched_with_its_footers():
    """Only the footer, which clustering leaves out, tells where this mail belongs."""
    pile = [parsed("Sailing", sender=f"{n}@x", subject=f"s{n}", words=WORDS["Choir"]) for n in range(8)]
    corpus, model = build_corpus(pile), train_for_pile(examples())[0]
    assert corpus.counts.footers.nnz
    labels, confidences = Classifier(model).match(corpus)
    assert {model.folders[label] for label in labels} == {"Choir"}
    assert confidences.min() > 0.3


def test_a_senders_newest_examples_are_found_by_key():
    known = examples(3)
    bank = [each.message.key for each in known if each.folder == "Bank"]
    assert Classifier(train(known)).keys_from("office@bank.example", 2) == [bank[2], bank[1]]


def test_a_busy_folder_crowds_out_neither_a_quiet_one_nor_a_rare_sender():
    rare = [Example(parsed("Choir"), "Choir"), Example(parsed("Bank", sender="yearly@x"), "Bank")]
    chosen = choose_examples(rare + [Example(parsed("Bank"), "Bank") for _ in range(50)], limit=10)
    assert chosen == [0, 1, *range(44, 52)]


def test_a_replay_counts_for_each_folder():
    topics = [*FOLDERS, "Sailing"] * 20
    result = replay(
        [parsed(t) for t in topics], [t if t in FOLDERS else None for t in topics], precision=0.95
    )
    assert {name: (s.arrived, s.right) for name, s in result.folders.items()} == dict.fromkeys(
        FOLDERS, (10, 10)
    )
    assert (result.overall.coverage, result.overall.precision) == (1, 1)
    assert replay([], [], precision=0.95).overall.precision is None


def test_the_sample_is_filed_well_and_more_warily_for_a_higher_precision():
    topics = json.loads((PROJECT / "tests/sample_labels.json").read_text())["topics"]
    homes = {name: None if topic == "one-off" else topic for topic, names in topics.items() for name in names}
    paths = [path for path in mail_files(PROJECT / "sample_maildir") if path.name != ".keep"]
    messages = sorted((read_message(str(path)) for path in paths), key=lambda message: message.date)
    half = len(messages) // 2
    classifier = Classifier(train([Example(each, homes[each.message_id]) for each in messages[:half]]))
    truth = [homes[each.message_id] for each in messages[half:]]
    usual, strict = (folders(classifier, messages[half:], precision) for precision in (0.95, 0.999))
    assert all(folder in (None, home) for folder, home in zip(usual, truth, strict=True))
    assert sum(map(bool, strict)) < sum(map(bool, usual)) >= 0.8 * sum(map(bool, truth))
