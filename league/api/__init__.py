"""The REST API: one module for each resource, each a thin layer over the services."""
