"""Questions about a problem that take many searches, which share one solver."""
