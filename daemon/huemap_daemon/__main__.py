"""`python -m huemap_daemon` runs the daemon."""

from huemap_daemon.app.main import main

main()
