"""Every part of the paper and the lecture, reached from the command line."""

import json
import random
import string
from collections import Counter

import pytest
from click.testing import CliRunner

from mailsort.cli.main import main
from mailsort.maildir.names import BIN
from mailsort.proposing.settings import BASES, COMPLETIONS, MAPPINGS, VOTES
from tests.evaluation.sample import write_maildir
from tests.mail import compose, mail_files


def made_up_topics(count, size, own_words):
    """A subject starts with the number of its topic, which the bag of words leaves out."""
    chance = random.Random(0)
    words = ["".join(chance.choices(string.ascii_lowercase, k=8)) for _ in range(12 * count + 300)]
    for topic in range(count):
        for number in range(size):
            body = chance.choices(words[12 * topic : 12 * topic + 12], k=own_words)
            body += chance.choices(words[-300:], k=20)
            chance.shuffle(body)
            name = f"{topic} {number}"
            yield compose(name, " ".join(body), message_id=f"<{topic}.{number}@example.org>")


def inbox_of(factory, contents):
    return write_maildir(factory.mktemp("parts") / "Mail", {"INBOX": list(contents)})


@pytest.fixture(scope="module")
def four(tmp_path_factory):
    return inbox_of(tmp_path_factory, made_up_topics(4, 50, 20))


@pytest.fixture(scope="module")
def forty(tmp_path_factory):
    return inbox_of(tmp_path_factory, made_up_topics(40, 15, 30))


@pytest.fixture(scope="module")
def sample(tmp_path_factory, topics):
    return inbox_of(tmp_path_factory, (content for topic in topics.values() for content in topic))


@pytest.fixture
def proposed(tmp_path):
    """The messages of each proposed folder, without the bin."""

    def propose(maildir, options):
        plan = tmp_path / "plan.json"
        plan.unlink(missing_ok=True)
        arguments = ["reorganize", "--dry-run", "--maildir", str(maildir), "--save", str(plan)]
        done = CliRunner().invoke(main, [*arguments, *options.split()], catch_exceptions=False)
        assert done.exit_code == 0, done.output
        folders = json.loads(plan.read_text())["folders"]
        return {each["name"]: each["messages"] for each in folders if not each["name"].endswith(BIN)}

    return propose


def filed(folders):
    return {message["key"] for messages in folders.values() for message in messages}


def purity(folders):
    topics = [Counter(message["subject"].split()[0] for message in messages) for messages in folders.values()]
    return sum(max(each.values()) for each in topics) / len(filed(folders))


@pytest.mark.parametrize("base", BASES)
def test_each_base_clusters_alone_and_is_restrictive(proposed, four, base):
    whole = proposed(four, f"--bases {base} --folders 4")
    assert (len(whole), len(filed(whole))) == (4, 200)
    # Two dimensions cannot keep four topics apart.
    assert purity(whole) > (0.5 if base == "base3" else 0.95)
    assert len(filed(proposed(four, f"--bases {base} --folders 4 --loss 0.3"))) == 140


def test_the_paper_is_three_bases_mapping_a_and_a_unanimous_vote(proposed, sample):
    paper = proposed(sample, "--folders 5 --method paper")
    assert paper == proposed(sample, "--folders 5 --bases base1,base2,base3 --mapping A --vote unanimous")
    assert paper != proposed(sample, "--folders 5")


@pytest.mark.parametrize("mapping", MAPPINGS)
def test_each_mapping_works_at_forty_folders(proposed, forty, mapping):
    # With other seeds the members number their clusters differently, so unmapped they would hardly agree.
    folders = proposed(forty, f"--bases base1,base2,average --mapping {mapping} --folders 40")
    assert len(folders) >= 30
    assert len(filed(folders)) > 400
    assert purity(folders) > 0.95


def test_a_stricter_vote_files_part_of_what_a_looser_one_does(proposed, sample):
    def votes(rule):
        return filed(proposed(sample, f"--folders 8 --bases base1,base2,base3,em,average --vote {rule}"))

    assert set() < votes("unanimous") < votes("majority:0.7") < votes("majority")
    assert set() < votes("weighted:0.9") < votes("weighted") < votes("weighted:0")


@pytest.mark.parametrize("completion", COMPLETIONS)
def test_completion_empties_the_bin_and_keeps_what_the_vote_filed(proposed, sample, topics, completion):
    voted = proposed(sample, "--folders 4 --method paper")
    completed = proposed(sample, f"--folders 4 --complete {completion}")
    assert len(filed(voted)) < len(filed(completed)) == sum(map(len, topics.values()))
    for name in voted:
        assert any(filed({name: voted[name]}) <= filed({other: completed[other]}) for other in completed)


def test_only_a_weighted_vote_drops_a_failed_member(proposed, four):
    members = "--bases average:4,complete:4,base1:1"
    assert len(proposed(four, f"{members} --vote unanimous")) == 1
    assert len(filed(proposed(four, f"{members} --vote weighted:0.99"))) == 200


def test_members_may_differ_in_k_and_the_first_sets_the_folders(proposed, four):
    folders = proposed(four, "--bases average:4,base1:9,em:12")
    assert (len(folders), len(filed(folders)), purity(folders)) == (4, 200, 1)


def test_k_comes_from_the_rss_curve(proposed, four):
    assert len(proposed(four, "--bases average")) == 4


def test_every_message_of_a_monothetic_folder_holds_its_term(proposed, four):
    folders = proposed(four, "--method monothetic")
    assert len(folders) >= 4
    for name, messages in folders.items():
        term = name.rpartition("/")[2].lower()
        for message in messages:
            assert term in (four / "INBOX" / message["file"]).read_text().replace("=\n", "")


@pytest.mark.filterwarnings("error::UserWarning")
@pytest.mark.parametrize("seed", range(24))
def test_any_mix_of_parts_gives_a_sound_proposal(proposed, sample, seed):
    chance = random.Random(seed)
    k = chance.choice([1, 2, 12, 40, 40, 200])
    others = [base + chance.choice(["", "", ":1", ":7", ":60"]) for base in chance.sample(BASES, 2)]
    options = [
        f"--folders {k} --bases {','.join([chance.choice(BASES), *others])}",
        f"--mapping {chance.choice(MAPPINGS)} --vote {chance.choice(VOTES)}",
        chance.choice(["", "--loss 0", "--loss 0.5", "--complete svm", "--complete svm"]),
    ]
    folders = proposed(sample, " ".join(options))
    # A weighted vote may drop the first member, and another with its own k then sets the folders.
    assert len(folders) <= k or "weighted" in options[1]
    assert sum(map(len, folders.values())) == len(filed(folders))
    if options[2] == "--loss 0":
        assert len(filed(folders)) == len(mail_files(sample))
