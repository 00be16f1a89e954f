"""What a model of rows in time order remembers, and how it reads the rows that follow."""
