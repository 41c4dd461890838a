PASSWORD = "correct horse battery"


def invitation(server):
    return server.admin.post("/admins/invitations").raise_for_status().json()["link"].partition("#")[2]


def new_admin(server, name):
    """The browser of an admin who has just accepted an invitation."""
    browser = server.client()
    browser.post(
        "/admins/accept", json={"token": invitation(server), "name": name, "password": PASSWORD}
    ).raise_for_status()
    return browser
