first: role
second: role
third: role
