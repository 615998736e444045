"""The ZeroMQ server, and one thin function a request. `app.wiring` gives each its parts."""
