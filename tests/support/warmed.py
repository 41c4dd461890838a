"""What each fork starts from. Importing it loads the engine."""

from importlib import import_module

from hybridmarket import engine
from hybridmarket.api.app import create_app
from hybridmarket.api.serving import Server
from hybridmarket.jobs.runner import KINDS

for module, _ in KINDS.values():
    import_module(module)
engine.warm_up()


def serve(settings):
    Server(create_app(settings)).run()
