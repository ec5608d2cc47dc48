word: eins
