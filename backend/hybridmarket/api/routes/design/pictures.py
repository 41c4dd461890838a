"""Items' pictures. An id cannot be guessed, so knowing it is the permission to look."""

from fastapi import APIRouter, Request, Response, UploadFile

from hybridmarket.api.auth.admins import Admin
from hybridmarket.api.dependencies import Db
from hybridmarket.schemas import Reply
from hybridmarket.studies.items.pictures import add_picture, load_picture, redraw, remove_picture

router = APIRouter(tags=["pictures"])


class Picture(Reply):
    id: str
    url: str


@router.post("/pictures")
def upload_picture(_: Admin, file: UploadFile, request: Request, db: Db) -> Picture:
    webp = redraw(file.file.read())
    with db.write() as connection:
        picture_id = add_picture(connection, webp)
    return Picture(id=picture_id, url=request.url_for("get_picture", picture_id=picture_id).path)


@router.get("/pictures/{picture_id}", response_class=Response, responses={200: {"content": {"image/webp": {}}}})
def get_picture(picture_id: str, db: Db) -> Response:
    with db.read() as connection:
        webp = load_picture(connection, picture_id)
    return Response(webp, media_type="image/webp", headers={"Cache-Control": "private, max-age=31536000, immutable"})


@router.delete("/pictures/{picture_id}", status_code=204)
def delete_picture(_: Admin, picture_id: str, db: Db) -> None:
    with db.write() as connection:
        remove_picture(connection, picture_id)
