"""Reinforcement-learning environments on the simulator."""
