"""sib-clustering as a mail sorter, on counts of the 10,000 commonest words that are no English stop words.

MAILDIR=DIR python sib_script.py reorganize INBOX --yes [--folders K]
"""

from harness import sort_with
from sib import SIB
from sklearn.feature_extraction.text import CountVectorizer


def cluster(texts: list[str], folders: int | None) -> list[int]:
    counts = CountVectorizer(max_features=10_000, stop_words="english").fit_transform(texts)
    return SIB(folders or 20, random_state=0).fit(counts).labels_.tolist()


if __name__ == "__main__":
    sort_with(cluster)
