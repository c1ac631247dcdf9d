import type { DatabaseFormat } from "../../io/database.ts";

/**
 * The file format of the workspace. A released script never changes: append a migration, and add a file to
 * test/fixtures/stored. The JSON columns hold `StoredEntity`, `NoteDelta` and `ModelEvaluation`.
 */
export const workspaceFormat: DatabaseFormat = {
  // "AXAN" in ASCII.
  applicationId: 0x4158414e,
  migrations: [
    `
    CREATE TABLE projects (id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL) STRICT;

    CREATE TABLE project_groups (
      project_id INTEGER NOT NULL REFERENCES projects ON DELETE CASCADE,
      name TEXT NOT NULL,
      PRIMARY KEY (project_id, name)
    ) STRICT, WITHOUT ROWID;

    CREATE TABLE models (
      id INTEGER PRIMARY KEY AUTOINCREMENT,
      project_id INTEGER NOT NULL REFERENCES projects ON DELETE CASCADE,
      lang TEXT NOT NULL,
      created_at TEXT NOT NULL,
      note_count INTEGER NOT NULL,
      is_active INTEGER NOT NULL DEFAULT 0,
      evaluation TEXT
    ) STRICT;

    CREATE TABLE notes (
      id INTEGER PRIMARY KEY AUTOINCREMENT,
      project_id INTEGER NOT NULL REFERENCES projects ON DELETE CASCADE,
      name TEXT NOT NULL,
      -- SHA-256 of the text.
      digest TEXT NOT NULL,
      lang TEXT,
      date TEXT,
      state TEXT NOT NULL,
      -- 0 until the note's entities are complete.
      revision INTEGER NOT NULL DEFAULT 0,
      is_tagged INTEGER NOT NULL DEFAULT 0,
      is_edited INTEGER NOT NULL DEFAULT 0,
      entity_count INTEGER NOT NULL DEFAULT 0,
      -- The number of entities with a score, and the sum of their scores.
      scored_count INTEGER NOT NULL DEFAULT 0,
      score_sum REAL NOT NULL DEFAULT 0,
      uncertainty REAL AS (iif(scored_count = 0, 0, round(1 - score_sum / scored_count, 4))) STORED,
      -- The number of history steps that are applied. Later steps can be redone.
      history_position INTEGER NOT NULL DEFAULT 0
    ) STRICT;
    CREATE INDEX notes_by_digest ON notes (project_id, digest);
    CREATE INDEX notes_by_uncertainty ON notes (project_id, uncertainty DESC, id, state, lang);
    CREATE INDEX notes_by_state ON notes (project_id, state, lang, is_tagged, is_edited);
    CREATE INDEX untagged_notes ON notes (project_id, id) WHERE NOT is_tagged;

    CREATE TABLE texts (note_id INTEGER PRIMARY KEY REFERENCES notes ON DELETE CASCADE, text TEXT NOT NULL) STRICT;

    CREATE VIRTUAL TABLE search USING fts5 (words, content = '', contentless_delete = 1);
    CREATE TRIGGER delete_search_row AFTER DELETE ON notes BEGIN DELETE FROM search WHERE rowid = old.id; END;

    -- A removed entity or relation keeps its row, with no content, so that other clients learn of the removal.
    CREATE TABLE entities (
      note_id INTEGER NOT NULL REFERENCES notes ON DELETE CASCADE,
      id INTEGER NOT NULL,
      revision INTEGER NOT NULL,
      start INTEGER,
      content TEXT,
      PRIMARY KEY (note_id, id)
    ) STRICT, WITHOUT ROWID;
    CREATE INDEX entities_by_start ON entities (note_id, start);
    CREATE INDEX entities_by_revision ON entities (note_id, revision);

    CREATE TABLE relations (
      note_id INTEGER NOT NULL REFERENCES notes ON DELETE CASCADE,
      id INTEGER NOT NULL,
      revision INTEGER NOT NULL,
      source INTEGER,
      target INTEGER,
      content TEXT,
      PRIMARY KEY (note_id, id)
    ) STRICT, WITHOUT ROWID;
    CREATE INDEX relations_by_source ON relations (note_id, source);
    CREATE INDEX relations_by_target ON relations (note_id, target);
    CREATE INDEX relations_by_revision ON relations (note_id, revision);

    CREATE TABLE history (
      note_id INTEGER NOT NULL REFERENCES notes ON DELETE CASCADE,
      position INTEGER NOT NULL,
      entity_id INTEGER,
      undo TEXT NOT NULL,
      redo TEXT NOT NULL,
      PRIMARY KEY (note_id, position)
    ) STRICT;

    -- It has a row from a deletion until the file is rewritten, so that a crash between the two loses no erasure.
    CREATE TABLE pending_erasures (id INTEGER PRIMARY KEY) STRICT;
    `,
  ],
};
