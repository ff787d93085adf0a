"""The strategy interface, plugin lookup and the built-in bidders.

The public names are listed in `__init__.pyi` and load on first use, which keeps start-up short.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
