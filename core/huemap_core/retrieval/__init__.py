"""Ranks pictures by their features: by likeness to examples, or by colours given as text.
Import from its modules. Most load numba, which the workers that use `copies` must not wait for."""
