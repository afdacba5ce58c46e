"""The numerics of the methods that need no emulator of their own."""
