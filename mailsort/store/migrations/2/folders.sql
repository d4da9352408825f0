-- Renames and switches that are runs of their own. `run` is NULL for `learn`, and for a rename that
-- another program made.
ALTER TABLE choices ADD run INTEGER REFERENCES runs;
ALTER TABLE choices ADD undone INTEGER NOT NULL DEFAULT 0;
ALTER TABLE renames ADD run INTEGER REFERENCES runs;
ALTER TABLE renames ADD undone INTEGER NOT NULL DEFAULT 0;
-- `new` was there already.
ALTER TABLE renames ADD merged INTEGER NOT NULL DEFAULT 0;

-- What the server has said that a folder is for (RFC 6154), in lower case and without the backslash.
CREATE TABLE special_uses (folder TEXT PRIMARY KEY, use TEXT NOT NULL) WITHOUT ROWID;

-- It was delivered twice, so deleting one copy is no move to where the other lies.
ALTER TABLE messages ADD duplicated INTEGER NOT NULL DEFAULT 0;
-- The revision at which its last file went. Those that went first are forgotten first.
ALTER TABLE messages ADD departed INTEGER NOT NULL DEFAULT 0;
-- How many rows the account may have in `messages` before deleted mail is forgotten.
ALTER TABLE accounts ADD capacity INTEGER NOT NULL DEFAULT 0;

-- One undo may take back many filings, so its batches are found by those that they reverse.
CREATE INDEX batches_by_undone ON batches (undoes) WHERE undoes IS NOT NULL;
