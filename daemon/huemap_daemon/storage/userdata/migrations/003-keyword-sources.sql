-- A keyword has a row for each source that gave it, so that an import takes back only its own.
CREATE TABLE keywords_by_source (
    binding INTEGER REFERENCES bindings ON DELETE CASCADE,
    -- It is empty for the user's own, and for those imported before sources were kept.
    source TEXT,
    keyword TEXT,
    PRIMARY KEY (binding, source, keyword)
) WITHOUT ROWID;

INSERT INTO keywords_by_source SELECT binding, '', keyword FROM keywords;
DROP TABLE keywords;
ALTER TABLE keywords_by_source RENAME TO keywords;
