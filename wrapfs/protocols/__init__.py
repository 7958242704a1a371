"""The ways of running a fold: described in `descriptions`, and run by the other modules."""
