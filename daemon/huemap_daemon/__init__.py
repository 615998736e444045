"""The background process: it watches folders, keeps the index current and answers queries."""
