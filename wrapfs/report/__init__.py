"""Tables and figures of saved results."""
