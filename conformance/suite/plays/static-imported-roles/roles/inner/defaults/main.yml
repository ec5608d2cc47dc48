winner: inner
