"""The only code that moves a user's files: to the desktop's trash on a confirmed plan, and back.
`moving` moves one file, `batches` carries out and undoes a plan, and `routes` serves the page."""
