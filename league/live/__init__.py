"""Events, from the log in the database to the browsers that watch."""
