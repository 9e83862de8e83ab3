-- format_1.py then converts the JSON.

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
ALTER TABLE encounters DROP COLUMN carried;

-- An empty encounter that gave way when the end of the one before it was undone.
ALTER TABLE encounters ADD COLUMN withdrawn INTEGER NOT NULL DEFAULT 0;

-- An amendment tells it anew, or has taken it back.
ALTER TABLE steps ADD COLUMN amended INTEGER NOT NULL DEFAULT 0;
-- Its message has yet to be redrawn.
ALTER TABLE steps ADD COLUMN stale INTEGER NOT NULL DEFAULT 0;
CREATE INDEX steps_stale ON steps (id) WHERE stale;

-- Roll requests, with the players whose answers are missing.
CREATE TABLE calls (
    step_id INTEGER PRIMARY KEY REFERENCES steps ON DELETE CASCADE,
    guild_id INTEGER NOT NULL,
    channel_id INTEGER NOT NULL,
    encounter_id INTEGER NOT NULL,
    remind_at REAL,
    missing TEXT NOT NULL
);
CREATE INDEX calls_waiting ON calls (guild_id) WHERE missing != '[]';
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
