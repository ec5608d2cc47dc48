# A stand-in, in its release 1.
