# A stand-in, in its release 0.
