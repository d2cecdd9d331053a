"""Backups: one file that restores on either database, in this release and in every later one."""
