"""Messages and the client."""
