# Tests of the leak, I/O and .NET tables.
