"""What workers do: the only part of the site that runs bots."""
