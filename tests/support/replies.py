def refusal(response):
    """The status, code and sentence of a reply that must be a refusal."""
    assert 400 <= response.status_code < 500, response.text
    body = response.json()
    assert set(body) == {"code", "message"}
    return response.status_code, body["code"], body["message"]
