slots: 8
