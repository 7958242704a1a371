"""The problem that HiFSOT solves, and its two solvers."""
