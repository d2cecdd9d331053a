"""Every write. Pages, the API, commands and tasks all call these functions."""
