"""Training: the genetic algorithm of Munsey et al., and CMA-ES on any strategy's declared parameters."""
