"""Reads that several pages, the API or the exports share."""
