from .market import Market as Market
from .simulate import GameResult as GameResult
from .simulate import Simulation as Simulation
from .simulate import play_games as play_games
from .simulate import simulate as simulate
