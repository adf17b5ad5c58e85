"""Every write, and the as-of read. Other packages come in through `door`."""
