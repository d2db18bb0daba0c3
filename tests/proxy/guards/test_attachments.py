import asyncio
import base64
import io
import subprocess
import threading
import zlib

import pypdf
import pytest

from proxy.guards.attachments import pdf as reading
from proxy.guards.attachments import pdf_text
from tests.proxy import wire
from tests.proxy.conftest import eventually
from tests.proxy.wire import A

STATEMENT = f"BT /F 12 Tf 50 700 Td (Hesap ozeti, TC {A}) Tj ET ".encode()
PICTURE, LOGO = b"q 595 0 0 842 0 0 cm /I Do Q ", b"q 90 0 0 40 20 780 cm /I Do Q "
STAMP = b"BT /F 8 Tf 50 20 Td (Tarayici ile tarandi) Tj ET"
FIELD = b"/Annots[<</Subtype/Widget/FT/Tx/T(Telefon)/V(0532 123 45 67)>>]"


def pdf(*pages, more=b"", pack=zlib.compress):
    def stream(fields, data):
        return b"<<%b/Length %d>>stream\n%b\nendstream" % (fields, len(data), data)

    kids = b" ".join(b"%d 0 R" % (4 + 2 * index) for index in range(len(pages)))
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        b"<</Type/Pages/Count %d/Kids[%b]>>" % (len(pages), kids),
        stream(b"/Subtype/Image/Width 1/Height 1/ColorSpace/DeviceGray/BitsPerComponent 8", b"x"),
    ]
    resources = b"/Resources<</Font<</F<</Subtype/Type1/BaseFont/Helvetica>>>>/XObject<</I 3 0 R>>>>"
    for content in pages:
        page = b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]%b%b/Contents %d 0 R>>"
        objects += [page % (resources, more, len(objects) + 2), stream(b"/Filter/FlateDecode", pack(content))]
    file, table = b"%PDF-1.4\n", b"xref\n0 %d\n0000000000 65535 f \n" % (len(objects) + 1)
    for number, body in enumerate(objects, 1):
        table += b"%010d 00000 n \n" % len(file)
        file += b"%d 0 obj\n%b\nendobj\n" % (number, body)
    return file + table + b"trailer<</Size %d/Root 1 0 R>>\nstartxref\n%d\n%%%%EOF\n" % (len(objects) + 1, len(file))


def encrypted(password):
    writer, file = pypdf.PdfWriter(io.BytesIO(pdf(STATEMENT))), io.BytesIO()
    writer.encrypt(password, "owner", algorithm="AES-128")
    writer.write(file)
    return file.getvalue()


def part(content, media_type="application/pdf", api="chat", name="ek"):
    data = base64.b64encode(content).decode()
    if api == "messages":
        return {"type": "document", "title": name, "source": {"type": "base64", "media_type": media_type, "data": data}}
    file = {"filename": name, "file_data": f"data:{media_type};base64,{data}"}
    return {"type": "file", "file": file} if api == "chat" else {"type": "input_file", **file}


@pytest.mark.parametrize("api", wire.APIS)
async def test_text_and_pdf_go_up_as_masked_text(api, door, upstream):
    table = "\ufeffsıra;tckn\r\n1;10000000147\r\n".encode()
    files = [
        part(table, "application/vnd.ms-excel", api, "Liste.CSV"),
        part(pdf(LOGO + STATEMENT, b"", more=FIELD), api=api, name=f"{A}.pdf"),
    ]

    await door.hear(api, files)

    sent = upstream.bodies[0].decode()
    assert all(text in sent for text in ("File: Liste.CSV", "1;[TCKN_", "Hesap ozeti, TC [TCKN_", "Telefon: [PHONE_"))
    assert not any(text in sent for text in (A, "10000000147", "123 45", "base64"))
    assert await door.metric("unscanned_media_total") == 0


async def test_a_pdf_that_opens_without_a_password_is_read(door, upstream):
    await door.hear("chat", [part(encrypted(""))])

    assert b"TC [TCKN_" in upstream.bodies[0]


REFUSED = {
    "image": ({"type": "image_url", "image_url": {"url": "data:image/png;base64,AAAA"}}, 400, "An image"),
    "audio": ({"type": "input_audio", "input_audio": {"data": "AAAA", "format": "wav"}}, 400, "Audio"),
    "file id": ({"type": "file", "file": {"file_id": "f"}}, 400, "URL or id"),
    "not base64": ({"type": "file", "file": {"filename": "a.txt", "file_data": f"TC {A}!"}}, 400, "not base64"),
    "word": (part(b"PK\3\4", "application/msword"), 400, "neither a PDF nor text"),
    "rtf": (part(rb"{\rtf1 Y\'fdlmaz}", "text/rtf"), 400, "neither a PDF nor text"),
    "cp1254": (part("Yılmaz".encode("cp1254"), "text/plain"), 400, "not UTF-8"),
    "utf-16": (part(A.encode("utf-16-le"), "text/plain"), 400, "not UTF-8"),
    "large": (part(b"a" * 20_001, "text/plain"), 413, "limits.file_bytes"),
    "cut short": (part(pdf(STATEMENT)[:200]), 400, "damaged"),
    "broken stream": (part(pdf(STATEMENT, pack=lambda data: b"x\x9c" + b"\xff" * 30)), 400, "damaged"),
    "encrypted": (part(encrypted("1234")), 400, "encrypted"),
    "scanned page": (part(pdf(STATEMENT, PICTURE)), 400, "Page 2 of an attached PDF is scanned"),
    "stamped scan": (part(pdf(PICTURE + STAMP)), 400, "Page 1 of an attached PDF is scanned"),
    "no letters": (part(pdf(rb"BT /F 9 Tf (\024\023\023\023\023\023\024\027) Tj ET")), 400, "names no letters"),
    "many pages": (part(pdf(*[STATEMENT] * 4)), 413, "limits.pdf_pages"),
    "bomb": (part(pdf(b" " * 10_000_000)), 413, "too large when unpacked"),
}


@pytest.mark.parametrize("kind", REFUSED)
async def test_what_cannot_be_read_is_refused_with_its_cause(kind, start, upstream):
    attached, status, cause = REFUSED[kind]
    door = await start(limits={"file_bytes": 20_000, "pdf_pages": 3})

    response = await door.post("chat", wire.request("chat", [attached]))

    error = (await response.json())["error"]
    assert (response.status, error["code"], upstream.bodies) == (status, "trseceval_media", [])
    assert cause in error["message"]
    assert await door.metric("unscanned_media_total") == 1


async def test_a_slow_pdf_is_cut_off(start):
    door = await start(limits={"pdf_seconds": 0.5})

    response = await door.post("chat", wire.request("chat", [part(pdf(*[b"q Q " * 400_000] * 20))]))

    assert response.status == 413
    assert "limits.pdf_seconds" in await response.text()


async def test_even_a_tiny_pdf_holds_up_no_other_request(door, monkeypatch):
    def run(*arguments, **options):
        begun.append(True)
        assert answered.wait(10)
        return subprocess.CompletedProcess(arguments, 0, b'{"text": "ek"}')

    begun, answered = [], threading.Event()
    monkeypatch.setattr(reading.subprocess, "run", run)
    waiting = asyncio.create_task(door.post("chat", wire.request("chat", [part(pdf(STATEMENT))])))
    await eventually(lambda: begun)

    await door.hear("chat", f"TC {A} " * 2000)
    answered.set()

    assert (await waiting).status == 200


async def test_a_resent_pdf_is_not_read_again(door, upstream, monkeypatch):
    await door.hear("chat", [part(pdf(STATEMENT))])
    monkeypatch.delattr(reading.subprocess, "run")

    await door.hear("chat", [part(pdf(STATEMENT))])

    assert upstream.bodies[0] == upstream.bodies[1]


def test_the_cache_is_bounded_and_holds_no_text(monkeypatch):
    monkeypatch.setattr(reading, "_CACHE_BYTES", 1000)
    cache = reading.SealedCache()
    for number in range(10):
        cache.put(cache.key(bytes([number])), A.encode())

    assert (cache.get(cache.key(b"\0")), cache.get(cache.key(b"\x09"))) == (None, A.encode())
    assert A not in repr(vars(cache))


@pytest.mark.parametrize("settings", [{"pii": {"media": "count"}}, {"mode": "observe"}])
async def test_what_is_let_through_is_counted_by_its_cause(settings, start, upstream):
    door, image = await start(**settings), REFUSED["image"][0]

    await door.hear("chat", [image, part(f"TC {A}".encode(), "text/plain")])

    assert upstream.last["messages"][1]["content"][0] == image
    assert await door.metric("pii_found_total", origin="document") == 1
    await eventually(lambda: door.lines)
    assert door.lines[0]["attachments"] == {"read": 1, "image": 1}


def printed(*rows):
    cells = [
        (50 + 170 * x, 700 - 20 * y, cell.encode()) for y, row in enumerate(rows) for x, cell in enumerate(row) if cell
    ]
    return b"".join(b"BT /F 10 Tf %d %d Td (%b) Tj ET " % cell for cell in cells)


async def test_a_header_in_a_pdf_holds_for_its_column(door, upstream):
    table = printed(
        ["Tahsilat listesi"],
        ["Ad Soyad", "Musteri No", "Fatura No"],
        ["Zeki Oz", "48211937", "20240001"],
        ["", "77120034", "20240002"],
        ["Ali Can Demir", "", "20240003"],
    )
    form = printed(["Ad Soyad", "Selin Tan"], ["Musteri No", "55120034"], ["Kart", "4543  6012  3456  7817"])
    form += b"BT /F 10 Tf 50 600 Td (Dogum Tarihi) Tj 170 0 Td (12.03.1984) Tj ET"

    await door.hear("chat", [part(pdf(table, printed(["Ece Tan", "66120034", "20240004"]), form))])

    sent = upstream.bodies[0].decode()
    assert not [
        text for text in ("48211937", "77120034", "66120034", "55120034", "6012", "1984", "Tan") if text in sent
    ]
    assert all(f"2024000{number}" in sent for number in range(1, 5))


def test_justified_prose_is_no_table():
    line = b"BT /F 10 Tf 50 700 Td (Bu  telefon  Mehmet  Kaya  icin  acildi) Tj ET"
    assert "\t" not in pdf_text.read(pdf(line), 1, 1000)
