-- Columns named data, events, replay, state, board and carried hold JSON.

CREATE TABLE settings (
    name TEXT PRIMARY KEY,
    value TEXT NOT NULL
) WITHOUT ROWID;

-- Named by content, so that an encounter keeps the Universe it began with.
CREATE TABLE universes (
    digest TEXT PRIMARY KEY,
    data BLOB NOT NULL
);

CREATE TABLE servers (
    id INTEGER PRIMARY KEY,
    data BLOB NOT NULL
);

CREATE TABLE players (
    id INTEGER PRIMARY KEY,
    data BLOB NOT NULL
);

CREATE TABLE encounters (
    id INTEGER PRIMARY KEY,
    guild_id INTEGER NOT NULL,
    channel_id INTEGER NOT NULL,
    universe TEXT NOT NULL,
    depth INTEGER NOT NULL,
    top INTEGER NOT NULL,
    ended INTEGER NOT NULL,
    due_at REAL,
    -- The step that the tracker has yet to show, or 0.
    unshown INTEGER NOT NULL,
    board BLOB NOT NULL,
    carried BLOB NOT NULL DEFAULT '{}'
);
CREATE INDEX encounters_by_channel ON encounters (channel_id, id);
CREATE INDEX encounters_by_guild ON encounters (guild_id);
CREATE INDEX encounters_due ON encounters (due_at) WHERE due_at IS NOT NULL;

-- The undo stack: a ring of the latest states, of which the one at the encounter's depth is current.
CREATE TABLE snapshots (
    encounter_id INTEGER NOT NULL REFERENCES encounters ON DELETE CASCADE,
    ring INTEGER NOT NULL,
    depth INTEGER NOT NULL,
    step_id INTEGER NOT NULL,
    state BLOB NOT NULL,
    UNIQUE (encounter_id, ring)
);

CREATE TABLE steps (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    interaction_id INTEGER UNIQUE,
    guild_id INTEGER NOT NULL,
    channel_id INTEGER NOT NULL,
    encounter_id INTEGER NOT NULL,
    user_id INTEGER NOT NULL,
    at REAL NOT NULL,
    events BLOB NOT NULL,
    last_roll INTEGER NOT NULL,
    -- 1 for a numbered roll, 2 for only the d100 of an injury.
    rolled INTEGER NOT NULL,
    -- The step that this one spends, reveals or answers, the post that it rolls, or 0.
    about INTEGER NOT NULL,
    replay BLOB,
    undone INTEGER NOT NULL DEFAULT 0,
    -- NULL until it is delivered; 0 if it has no message.
    message_id INTEGER
);
CREATE INDEX steps_by_channel ON steps (channel_id, id);
CREATE INDEX steps_by_subject ON steps (about) WHERE about != 0;
CREATE INDEX steps_undelivered ON steps (id) WHERE message_id IS NULL;

-- Requests that wait for a tap: pickers, confirmations and refusals that a GM may overrule.
CREATE TABLE prompts (
    id INTEGER PRIMARY KEY,
    guild_id INTEGER NOT NULL,
    channel_id INTEGER NOT NULL,
    user_id INTEGER NOT NULL,
    expires_at REAL,
    data BLOB NOT NULL
);
CREATE INDEX prompts_by_expiry ON prompts (expires_at);
