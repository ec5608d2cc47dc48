major: twelve
