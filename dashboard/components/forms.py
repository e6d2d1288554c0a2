"""Forms to type in while the court plays. `web/form/form.js` draws them, and keeps what is typed."""

from __future__ import annotations

import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal
from uuid import uuid4

import msgspec
import streamlit as st

from dashboard.components.mounting import component
from qball.errors import QBallError

_KEY = "panel_form"
_answering = threading.Lock()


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
class Exchange:
    """One viewer's form, and the answer to what he last sent."""

    form: Form | None = None
    answered: str = ""  # the id of the last submission: the browser repeats one until it sees this
    problem: str = ""

    def answer(self, submission: Submission, handle: Callable[[Submission], Form | None]) -> None:
        with _answering:  # a repeat runs on another thread, while the first may still be storing
            if submission.id == self.answered:
                return
            try:
                self.form, self.problem = handle(submission) or self.form, ""
            except QBallError as error:
                self.problem = str(error)
            self.answered = submission.id


def ask(form: Form) -> None:
    _exchange().form = form


def show(handle: Callable[[Submission], Form | None]) -> None:
    """In the same place at every run. `handle` may raise a `QBallError`, or return a form to ask next.

    It must not touch the session state, where Streamlit may stop it between storing and being answered.
    """
    exchange = _exchange()

    def on_submit() -> None:
        exchange.answer(msgspec.convert(st.session_state[_KEY]["submit"], Submission), handle)

    component("form/form", styled=True)(
        key=_KEY, data=msgspec.to_builtins(exchange), on_submit_change=on_submit
    )


def _exchange() -> Exchange:
    return st.session_state.setdefault("panel_form_exchange", Exchange())
