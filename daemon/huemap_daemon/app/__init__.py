"""Start and stop, the config, and upkeep. `wiring` is the only module that knows every part."""
