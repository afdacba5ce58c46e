"""Documents as PDF, Excel and Word. The writers are handed drawn figures, and import no Qt."""
