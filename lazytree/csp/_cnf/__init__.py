"""What propagators use to state themselves as clauses. Nothing here needs a SAT solver."""
