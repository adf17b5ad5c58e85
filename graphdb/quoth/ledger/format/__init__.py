"""The stored format: encoding, digests, slots and node properties. No I/O."""
