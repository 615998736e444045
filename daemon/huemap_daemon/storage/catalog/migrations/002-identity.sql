-- Tells this very file from a copy of it. It is empty where the file system cannot say.
ALTER TABLE photos ADD COLUMN file_id BLOB;
CREATE INDEX photos_by_file_id ON photos (file_id) WHERE file_id NOT NULL;

-- The number by which clients know the photo, where that is not its id: it survives a move.
ALTER TABLE photos ADD COLUMN serial INTEGER;
CREATE INDEX photos_by_serial ON photos (serial) WHERE serial NOT NULL;

-- The photos that were seen to move since the library was last at rest.
CREATE TABLE moved (photo INTEGER PRIMARY KEY REFERENCES photos ON DELETE CASCADE);

-- How many files the photo's set has, itself included. A symbolic link has none.
ALTER TABLE photos ADD COLUMN set_size INTEGER NOT NULL DEFAULT 1;

-- While its root is out of the config, a photo has no folder, and this remembers the one it had.
ALTER TABLE photos ADD COLUMN hidden_folder INTEGER REFERENCES folders ON DELETE CASCADE;
CREATE INDEX photos_by_hidden_folder ON photos (hidden_folder) WHERE hidden_folder NOT NULL;

-- When the root left the config, in seconds since 1970.
ALTER TABLE roots ADD COLUMN hidden_since REAL;
-- A folder that was added while this root was offline, and so may be its new place.
ALTER TABLE roots ADD COLUMN successor BLOB;

-- The next scan must look at every photo, to fill in the new columns.
UPDATE folders SET digest = NULL;
