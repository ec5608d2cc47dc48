more: included
