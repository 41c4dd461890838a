from io import BytesIO

import pytest
from PIL import ExifTags, Image

from tests.support.replies import refusal


def saved(image, kind="PNG", **options):
    file = BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def send(server, file):
    return server.admin.post("/pictures", files={"file": ("picture", file)})


def served(server, file):
    url = send(server, file).raise_for_status().json()["url"]
    response = server.client().get(server.url + url)
    assert response.headers["content-type"] == "image/webp"
    return Image.open(BytesIO(response.content))


def test_a_phones_photograph_comes_back_upright_smaller_and_without_its_metadata(shared_server):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation], exif[ExifTags.Base.Artist] = 6, "a name"
    picture = served(shared_server, saved(Image.new("RGB", (4000, 1000)), "JPEG", exif=exif))
    assert picture.size == (500, 2000)
    assert not picture.getexif()


@pytest.mark.parametrize(
    ("image", "colour"),
    [
        (Image.new("RGB", (9, 9), (1, 2, 3)), (1, 2, 3)),
        (Image.new("RGB", (9, 9), "red").convert("P"), (255, 0, 0)),
        (Image.new("I;16", (9, 9), 257 * 100), (100, 100, 100)),
    ],
)
def test_a_drawing_keeps_its_colours(shared_server, image, colour):
    assert served(shared_server, saved(image)).convert("RGB").getpixel((4, 4)) == colour


@pytest.mark.parametrize(
    "file", [b"", b"<svg><script>alert(1)</script></svg>", saved(Image.effect_noise((99, 99), 9))[:200]]
)
def test_what_is_no_whole_picture_is_refused(shared_server, file):
    assert refusal(send(shared_server, file))[1] == "unreadable_picture"


def test_a_small_file_of_very_many_pixels_is_refused(shared_server):
    assert refusal(send(shared_server, saved(Image.new("1", (9000, 9000)))))[:2] == (413, "picture_too_large")


def test_a_picture_can_be_deleted_once_no_study_shows_it(shared_server):
    admin = shared_server.admin
    picture_id = send(shared_server, saved(Image.new("L", (9, 9)))).json()["id"]
    study = admin.post("/studies", json={"name": "s", "markets": [{"question": "?", "picture_id": picture_id}]}).json()
    assert refusal(admin.delete(f"/pictures/{picture_id}"))[1] == "picture_in_use"
    admin.delete(f"/studies/{study['id']}").raise_for_status()
    admin.delete(f"/pictures/{picture_id}").raise_for_status()
    assert admin.get(f"/pictures/{picture_id}").status_code == 404
