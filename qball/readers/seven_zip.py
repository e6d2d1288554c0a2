"""Where py7zr puts the members that it unpacks. Its own store copies each as it is read: 100 MB a game."""

import io

from py7zr.io import Py7zIO, WriterFactory


class Member(io.BytesIO, Py7zIO):
    def size(self) -> int:
        return self.getbuffer().nbytes

    def close(self) -> None:
        """py7zr closes a member when it is whole, which is before we take its content."""


class Members(WriterFactory):
    def __init__(self) -> None:
        self._members: dict[str, Member] = {}

    def create(self, filename: str) -> Member:
        self._members[filename] = Member()
        return self._members[filename]

    def contents(self) -> dict[str, bytes]:
        return {name: member.getvalue() for name, member in self._members.items()}
