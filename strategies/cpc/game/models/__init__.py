"""The shipped price models, by year. This file makes the folder part of an installed copy."""
