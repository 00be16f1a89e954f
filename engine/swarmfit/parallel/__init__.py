"""Workers, BLAS threads and memory."""
