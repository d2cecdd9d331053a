"""The rules of the card games, and nothing else."""
