-- Why a message stays in the inbox for now, as far as is needed to tell when to decide again.
CREATE TABLE holds (
    inbox TEXT NOT NULL,
    key TEXT NOT NULL,
    -- The message that is the reason, which is this one or another of its thread, and the name of its file.
    anchor TEXT NOT NULL,
    anchor_file BLOB NOT NULL,
    -- The anchor's Message-ID, if an answer to it ends the hold.
    awaits_answer TEXT,
    -- NULL if time does not end it.
    until REAL,
    -- A digest of the settings that it was decided under.
    settings TEXT NOT NULL,
    was_unread INTEGER NOT NULL,
    PRIMARY KEY (inbox, key)
) WITHOUT ROWID;

-- The people whom the user has written to, each with the key of a message that shows it, so that the row can
-- go when that is deleted. Format 1 kept no keys.
ALTER TABLE correspondents RENAME TO addresses;
CREATE TABLE correspondents (
    address TEXT NOT NULL,
    key TEXT NOT NULL,
    PRIMARY KEY (address, key)
) WITHOUT ROWID;
INSERT INTO correspondents SELECT address, '' FROM addresses;
DROP TABLE addresses;

-- The messages that the user has answered lately, likewise.
CREATE TABLE answered (
    message_id TEXT NOT NULL,
    key TEXT NOT NULL,
    PRIMARY KEY (message_id, key)
) WITHOUT ROWID;
