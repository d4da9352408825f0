-- What filing knows. An account is named by its inbox.

CREATE INDEX runs_by_kind ON runs (kind);

-- What the user told `learn`. Folders accepted in a reorganize are not here: the journal has them.
CREATE TABLE choices (
    folder TEXT NOT NULL,
    wanted INTEGER NOT NULL,
    time REAL NOT NULL
);

CREATE TABLE renames (
    old TEXT NOT NULL,
    new TEXT NOT NULL,
    time REAL NOT NULL
);

CREATE TABLE accounts (
    inbox TEXT PRIMARY KEY,
    -- When the newest destination that a look has met was chosen.
    started REAL NOT NULL,
    -- Tells this record from an earlier one that a cached model was trained on.
    token TEXT NOT NULL,
    -- The time of the last move in the journal that `messages` reflects.
    followed REAL NOT NULL,
    -- Counts the looks that found a message in a new place.
    revision INTEGER NOT NULL
);

-- Each `new` and `cur` as it was last listed.
CREATE TABLE directories (
    id INTEGER PRIMARY KEY,
    inbox TEXT NOT NULL,
    folder TEXT NOT NULL,
    side TEXT NOT NULL,
    -- While this is unchanged, so are its files.
    stamp TEXT NOT NULL DEFAULT '',
    UNIQUE (inbox, folder, side)
);

CREATE TABLE files (
    directory INTEGER NOT NULL REFERENCES directories,
    name BLOB NOT NULL,
    -- NULL for a file that filing has no use for: marked as deleted, or unreadable.
    key TEXT,
    message_id TEXT,
    PRIMARY KEY (directory, name)
) WITHOUT ROWID;
CREATE INDEX files_by_key ON files (key);

-- Where each message was last seen and how it got there. The row outlives the file, so that mail which
-- comes back from the trash is not taken for new.
CREATE TABLE messages (
    inbox TEXT NOT NULL,
    key TEXT NOT NULL,
    folder TEXT NOT NULL,
    standing TEXT NOT NULL,
    -- Where it was before its last move.
    former TEXT,
    revision INTEGER NOT NULL,
    PRIMARY KEY (inbox, key)
) WITHOUT ROWID;
CREATE INDEX messages_by_standing ON messages (inbox, standing, revision);

CREATE TABLE decisions (
    key TEXT PRIMARY KEY,
    time REAL NOT NULL,
    -- NULL if the message stays.
    folder TEXT,
    confidence REAL NOT NULL,
    reason TEXT NOT NULL
) WITHOUT ROWID;
CREATE INDEX decisions_by_time ON decisions (time);

-- People the user has written to.
CREATE TABLE correspondents (address TEXT PRIMARY KEY) WITHOUT ROWID;

-- Unfiled messages that resemble each other.
CREATE TABLE new_groups (
    inbox TEXT PRIMARY KEY,
    time REAL NOT NULL,
    keys BLOB NOT NULL,
    subject TEXT NOT NULL
);
