"""Thin clients of the daemon. They speak only the protocol."""
