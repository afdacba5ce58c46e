"""Each kind of emulator, with its paper."""
