"""Forms to type in while the court plays. `web/form/form.js` draws them, and keeps what is typed."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal
from uuid import uuid4

import msgspec
import streamlit as st

from dashboard.components.mounting import mount
from qball.errors import QBallError


class Field(msgspec.Struct):
    name: str
    label: str
    kind: Literal["line", "text", "choice"]
    value: str = ""
    placeholder: str = ""
    limit: int = 0
    options: list[str] = []


class Form(msgspec.Struct):
    title: str
    text: str
    fields: list[Field]
    actions: dict[str, str]  # their labels
    subject: Any  # all that its actions need besides the values: the server may restart while it is open
    id: str = msgspec.field(default_factory=lambda: uuid4().hex)


class Submission(msgspec.Struct):
    action: str
    subject: Any
    values: dict[str, str]  # by field; a choice gives the index of its option


@dataclass
class Exchange:
    """One viewer's form, and the answer to what he last sent."""

    form: Form | None = None
    problem: str = ""


def ask(form: Form) -> None:
    _exchange().form = form


def show(handle: Callable[[Submission], Form | None]) -> None:
    """In the same place at every run. `handle` may raise a `QBallError`, or return a form to ask next.

    Once it has stored anything it must not touch the session state, or Streamlit may stop it and repeat it.
    """
    exchange = _exchange()

    def answer(submission: Any) -> None:
        try:
            exchange.form = handle(msgspec.convert(submission, Submission)) or exchange.form
            exchange.problem = ""
        except QBallError as error:
            exchange.problem = str(error)

    mount("form/form", "panel_form", msgspec.to_builtins(exchange), answer)


def _exchange() -> Exchange:
    return st.session_state.setdefault("panel_form_exchange", Exchange())
