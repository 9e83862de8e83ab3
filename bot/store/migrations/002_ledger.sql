-- format_1.py then converts the JSON, and packs it: see packing.py. Events, replays and Universes are packed.

-- A saved character's harm, entry by entry. The source is the combatant who went through it, or 0.
CREATE TABLE ledger (
    id INTEGER PRIMARY KEY,
    keeper INTEGER NOT NULL,
    character INTEGER NOT NULL,
    source INTEGER NOT NULL,
    step_id INTEGER NOT NULL,
    -- What each encounter says that the entry is.
    claims BLOB NOT NULL,
    -- The harm after it.
    balance BLOB NOT NULL
);
CREATE INDEX ledger_by_character ON ledger (keeper, character, id);
CREATE INDEX ledger_by_source ON ledger (source) WHERE source != 0;
ALTER TABLE encounters DROP COLUMN carried;

-- An empty encounter that gave way when the end of the one before it was undone.
ALTER TABLE encounters ADD COLUMN withdrawn INTEGER NOT NULL DEFAULT 0;
DROP INDEX encounters_by_channel;
CREATE INDEX encounters_by_channel ON encounters (channel_id, withdrawn);
DROP INDEX encounters_by_guild;
CREATE INDEX encounters_by_guild ON encounters (guild_id, ended);

-- Snapshots that have been packed together. The size is that of their states, unpacked.
CREATE TABLE packs (
    id INTEGER PRIMARY KEY,
    encounter_id INTEGER NOT NULL REFERENCES encounters ON DELETE CASCADE,
    lowest INTEGER NOT NULL,
    highest INTEGER NOT NULL,
    size INTEGER NOT NULL,
    data BLOB NOT NULL
);
CREATE INDEX packs_by_encounter ON packs (encounter_id);

-- The encounters begun in the last day, with the size of each one's first state.
CREATE TABLE beginnings (
    encounter_id INTEGER PRIMARY KEY REFERENCES encounters ON DELETE CASCADE,
    user_id INTEGER NOT NULL,
    at REAL NOT NULL,
    size INTEGER NOT NULL
);
CREATE INDEX beginnings_by_user ON beginnings (user_id);

-- Who first began an encounter in it, and where: NULL if nobody has, and 0 if that is not known.
ALTER TABLE universes ADD COLUMN user_id INTEGER;
ALTER TABLE universes ADD COLUMN guild_id INTEGER;
UPDATE universes SET user_id = 0, guild_id = 0 WHERE digest IN (SELECT universe FROM encounters);
CREATE INDEX encounters_by_universe ON encounters (universe);
CREATE INDEX universes_by_user ON universes (user_id);
CREATE INDEX universes_by_guild ON universes (guild_id);

-- An amendment tells it anew, or has taken it back.
ALTER TABLE steps ADD COLUMN amended INTEGER NOT NULL DEFAULT 0;
-- Its message has yet to be redrawn.
ALTER TABLE steps ADD COLUMN stale INTEGER NOT NULL DEFAULT 0;
CREATE INDEX steps_stale ON steps (id) WHERE stale;
CREATE INDEX steps_by_encounter ON steps (encounter_id) WHERE encounter_id != 0;
DROP INDEX steps_undelivered;
CREATE INDEX steps_undelivered ON steps (channel_id) WHERE message_id IS NULL;

-- The steps that hold each numbered roll.
CREATE TABLE rolls (
    channel_id INTEGER NOT NULL,
    number INTEGER NOT NULL,
    step_id INTEGER NOT NULL,
    PRIMARY KEY (channel_id, number, step_id)
) WITHOUT ROWID;

-- The steps with dice, under each of their users and under 0.
CREATE TABLE rollers (
    channel_id INTEGER NOT NULL,
    user_id INTEGER NOT NULL,
    step_id INTEGER NOT NULL,
    PRIMARY KEY (channel_id, user_id, step_id)
) WITHOUT ROWID;

-- The data comes last, so that the other columns are read without it.
ALTER TABLE prompts RENAME TO old_prompts;
CREATE TABLE prompts (
    id INTEGER PRIMARY KEY,
    guild_id INTEGER NOT NULL,
    channel_id INTEGER NOT NULL,
    user_id INTEGER NOT NULL,
    encounter_id INTEGER NOT NULL,
    -- It waits for the GM, and so does not expire while its encounter is under way.
    asked INTEGER NOT NULL,
    expires_at REAL NOT NULL,
    data BLOB NOT NULL
);
INSERT INTO prompts SELECT id, guild_id, channel_id, user_id,
    coalesce(iif(json_valid(CAST(data AS TEXT)), json_extract(CAST(data AS TEXT), '$.fight'), 0), 0),
    expires_at IS NULL, coalesce(expires_at, 0), data FROM old_prompts;
DROP TABLE old_prompts;
CREATE INDEX prompts_by_expiry ON prompts (expires_at);
CREATE INDEX prompts_by_user ON prompts (user_id, asked);
CREATE INDEX prompts_asked ON prompts (channel_id) WHERE asked;

-- Roll requests, with the players whose answers are missing.
CREATE TABLE calls (
    step_id INTEGER PRIMARY KEY REFERENCES steps ON DELETE CASCADE,
    guild_id INTEGER NOT NULL,
    channel_id INTEGER NOT NULL,
    encounter_id INTEGER NOT NULL,
    user_id INTEGER NOT NULL,
    remind_at REAL,
    missing TEXT NOT NULL
);
CREATE INDEX calls_waiting ON calls (guild_id) WHERE missing != '[]';
CREATE INDEX calls_by_user ON calls (user_id, guild_id);
CREATE INDEX calls_due ON calls (remind_at) WHERE remind_at IS NOT NULL;

-- Erasures that have begun. One that is cut short is finished at the next start.
CREATE TABLE erasures (
    scope TEXT NOT NULL,
    id INTEGER NOT NULL,
    -- The user's combatants in each encounter that has been gone through.
    combatants BLOB NOT NULL,
    PRIMARY KEY (scope, id)
);

-- The interaction tokens of undelivered steps, to find out after a crash whether their replies got through.
CREATE TABLE replies (
    step_id INTEGER PRIMARY KEY REFERENCES steps ON DELETE CASCADE,
    token TEXT NOT NULL
);
