"""Pictures and arrays in, arrays out: `imaging`, `features`, `som` and `retrieval`."""
