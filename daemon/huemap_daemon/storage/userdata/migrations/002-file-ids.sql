ALTER TABLE bindings ADD COLUMN file_id BLOB NOT NULL DEFAULT x'';
CREATE INDEX bindings_by_file_id ON bindings (file_id);

-- The files that a binding had before it was lent to its present one, the earliest first.
CREATE TABLE origins (
    binding INTEGER NOT NULL REFERENCES bindings ON DELETE CASCADE,
    -- It is NULL once another file has taken that path.
    path BLOB,
    fingerprint BLOB,
    file_id BLOB NOT NULL
);
CREATE INDEX origins_by_binding ON origins (binding);
CREATE INDEX origins_by_path ON origins (path);
CREATE INDEX origins_by_file_id ON origins (file_id);

INSERT INTO origins SELECT id, origin, fingerprint, x'' FROM bindings WHERE origin NOT NULL;
ALTER TABLE bindings DROP COLUMN origin;
