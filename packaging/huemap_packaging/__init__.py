"""The files that put Huemap on a desktop. `huemap install` fills in their @FIELDS@, and with
`--prefix DIR` lays them out for a distribution's package."""
