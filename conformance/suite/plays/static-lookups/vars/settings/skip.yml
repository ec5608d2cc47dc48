skipped: 1
