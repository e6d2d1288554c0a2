"""Forms to type in while the court plays. `court/web/form.js` draws them, and keeps what is typed."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal
from uuid import uuid4

import msgspec
import streamlit as st

from dashboard.court.mounting import component
from qball.errors import QBallError

_KEY = "panel_form"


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
    id: str
    action: str
    subject: Any
    values: dict[str, str]  # by field; a choice gives the index of its option


@dataclass
class _Exchange:
    form: Form | None = None
    answered: str = ""  # the id of the last submission: the browser repeats one until it sees this
    problem: str = ""


def ask(form: Form) -> None:
    _exchange().form = form


def show(handle: Callable[[Submission], Form | None]) -> None:
    """In the same place at every run. `handle` may raise a `QBallError`, or return a form to ask next.

    It must not touch the session state, where Streamlit may stop it between storing and being answered.
    """
    exchange = _exchange()

    def on_submit() -> None:
        submission = msgspec.convert(st.session_state[_KEY]["submit"], Submission)
        if submission.id == exchange.answered:
            return
        try:
            exchange.form, exchange.problem = handle(submission) or exchange.form, ""
        except QBallError as error:
            exchange.problem = str(error)
        exchange.answered = submission.id

    component("form", "form.css")(key=_KEY, data=msgspec.to_builtins(exchange), on_submit_change=on_submit)


def _exchange() -> _Exchange:
    return st.session_state.setdefault("panel_form_exchange", _Exchange())
