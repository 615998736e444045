"""The background process: it watches folders, keeps the index current and answers queries.

Each of its packages imports only from those after it: app, api, query; copies, maps, subject and
tagging; indexing, scanning, storage. `docs/architecture.md` follows a photo and a query through.
"""
