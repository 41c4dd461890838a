"""`python -m hybridmarket.api.openapi` prints the schema that the frontend's types are generated from."""

import json

from hybridmarket.api.app import create_app
from hybridmarket.settings import Settings

if __name__ == "__main__":
    print(json.dumps(create_app(Settings()).openapi()))
