-- Every move is written here before it is made. A row holds a batch, as a row for each message would
-- cost as much time as moving it.

CREATE TABLE runs (
    id INTEGER PRIMARY KEY,
    kind TEXT NOT NULL,
    source TEXT NOT NULL,
    started REAL NOT NULL,
    undoes INTEGER REFERENCES runs,
    -- The user interrupted it, so only they may resume it.
    stopped INTEGER NOT NULL DEFAULT 0
);

CREATE INDEX runs_by_undone ON runs (undoes) WHERE undoes IS NOT NULL;

CREATE TABLE batches (
    id INTEGER PRIMARY KEY,
    run INTEGER NOT NULL REFERENCES runs,
    source TEXT NOT NULL,
    target TEXT NOT NULL,
    -- A file that has not changed since this time cannot be one of these messages under a new name.
    since REAL NOT NULL,
    undoes INTEGER REFERENCES batches,
    -- NULL while pending. Then the batch is cut down to the messages that really moved.
    settled REAL,
    count INTEGER NOT NULL,
    -- How many of them an undo has dealt with, by moving them back or finding them gone.
    closed INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX batches_by_run ON batches (run);
CREATE INDEX batches_by_time ON batches (settled);

-- Apart from the batch, so that counting and settling need not read or rewrite it.
-- Each column is a list, joined by NUL bytes.
CREATE TABLE batch_messages (
    batch INTEGER PRIMARY KEY REFERENCES batches,
    keys BLOB NOT NULL,
    old_files BLOB NOT NULL,
    new_files BLOB NOT NULL
);

CREATE TABLE created_folders (
    run INTEGER NOT NULL REFERENCES runs,
    folder TEXT NOT NULL,
    PRIMARY KEY (run, folder)
);
