"""What each `ForkedServer` starts from. Importing it loads the engine."""

from hybridmarket import engine
from hybridmarket.api.app import create_app
from hybridmarket.api.serving import Server

engine.warm_up()


def serve(settings):
    Server(create_app(settings)).run()
