colour: blue
size: large
