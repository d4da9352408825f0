"""BERTopic with its defaults, as a mail sorter. Its outliers stay in the folder.

MAILDIR=DIR python bertopic_script.py reorganize INBOX --yes [--folders K]
"""

from bertopic import BERTopic
from harness import sort_with


def cluster(texts: list[str], folders: int | None) -> list[int]:
    # BERTopic counts its outliers as a topic.
    topics, _ = BERTopic(nr_topics=folders and folders + 1).fit_transform(texts)
    return topics


if __name__ == "__main__":
    sort_with(cluster)
