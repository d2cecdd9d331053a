"""The Django site. Importing this package loads nothing, so local commands start fast."""
