word: zwei
