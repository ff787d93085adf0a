from .market import Market as Market
from .self_play import GameResult as GameResult
from .self_play import Simulation as Simulation
from .self_play import play_games as play_games
from .self_play import simulate as simulate
from .sparring import SPARRING_FIELD as SPARRING_FIELD
