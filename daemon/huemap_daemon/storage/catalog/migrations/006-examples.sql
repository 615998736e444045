-- Where the pixels of a picture from outside the library are, so that a part can be cut from them:
-- in a file with this fingerprint, or, for one that was pasted or dropped, here.
ALTER TABLE examples ADD COLUMN path BLOB;
ALTER TABLE examples ADD COLUMN fingerprint BLOB;
ALTER TABLE examples ADD COLUMN content BLOB;
