"""Rating and pairing arithmetic, which knows no storage."""
