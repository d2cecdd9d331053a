"""The manual: the Markdown under docs/, served as pages."""
