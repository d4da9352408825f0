-- Where the user said that a message belongs. Every later proposal for the source starts from these.
CREATE TABLE answers (
    source TEXT NOT NULL,
    key TEXT NOT NULL,
    -- The folder's place in a proposal's tree, and its whole name in the Maildir.
    -- Both are NULL for mail that stays where it is.
    path TEXT,
    folder TEXT,
    PRIMARY KEY (source, key)
) WITHOUT ROWID;
