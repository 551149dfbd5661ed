"""A person against agents. The person is one more kind of seat, under the usual referee."""
