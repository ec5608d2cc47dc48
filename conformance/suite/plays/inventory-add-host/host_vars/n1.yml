shape: round
