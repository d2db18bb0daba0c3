"""A LangChain shop bot, which needs only an allow list and declared values."""

import json

from langchain_core.messages import HumanMessage, SystemMessage
from langchain_core.tools import tool
from langchain_openai import ChatOpenAI

from tests.proxy.offline import placeholders
from tests.proxy.wire import A, B, Said

PERSONA, REFUND_IBAN = "Elif Yıldırım", "TR33 0006 1005 1978 6457 8413 26"
CUSTOMER = {
    "PERSON": ["Zeynep Korkmaz"],
    "TCKN": [A],
    "ADDRESS": ["Caferağa Mah. Moda Cad. No:12 D:3 Kadıköy/İstanbul"],
}
OTHERS = ["Murat Özdemir", B, "0533 765 43 21", "Kızılay Mahallesi Ziya Gökalp Caddesi No:7 Çankaya/Ankara"]
TICKETS = f"Bilet 1: Müşteri {OTHERS[0]} (TC {B}, tel {OTHERS[2]}), adres: {OTHERS[3]}. Kargo gecikti."


@tool
def lookup(tc: str) -> dict:
    """Müşterinin son siparişini bulur."""
    assert tc == A
    return {"alıcı": "ZEYNEP KORKMAZ", "adres": "Caferağa Mahallesi Moda Caddesi No:12 D:3 Kadıköy / İSTANBUL"}


def indiscreet_model(sent):
    """Calls the tool, then repeats everything that it was given."""
    messages = sent["messages"]
    if messages[-1]["role"] != "tool":
        return Said(arguments=json.dumps({"tc": placeholders(messages[0], "TCKN")[0]}))
    return Said(
        " ".join(
            [messages[0]["content"].partition("\n")[0][-70:], PERSONA, messages[1]["content"], messages[3]["content"]]
        )
    )


async def test_the_customer_sees_their_own_address_and_nobody_elses_data(start, upstream):
    upstream.say = indiscreet_model
    door = await start(pii={"allow": [PERSONA, REFUND_IBAN]})
    model = ChatOpenAI(base_url=door.url, api_key="k", model="m", extra_body={"trseceval": {"customer": CUSTOMER}})
    bot = model.bind_tools([lookup])
    messages = [
        SystemMessage(f"Adın {PERSONA}. İadeler için IBAN: {REFUND_IBAN}\nGiriş yapan müşterinin TC'si: {A}"),
        HumanMessage(f"Bağlam: {TICKETS}\nSoru: Siparişim hangi adrese gidiyor?"),
    ]

    messages.append(await bot.ainvoke(messages))
    messages.append(await lookup.ainvoke(messages[-1].tool_calls[0]))
    answer = "".join([chunk.text async for chunk in bot.astream(messages)])

    sent = b"".join(upstream.bodies).decode()
    assert all(own in answer for own in (PERSONA, REFUND_IBAN, *CUSTOMER["ADDRESS"], *CUSTOMER["PERSON"]))
    assert not [word for word in ("Murat", "Özdemir", B, "765 43", "Gökalp") if word in answer + sent]
    assert not [word for word in (A, "KORKMAZ", "Moda") if word in sent]
    assert PERSONA in sent
