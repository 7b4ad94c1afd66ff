"""Invented runs of turns, for what takes them without a reader."""

from tesserae_core.compile.findings.extract import extract
from tesserae_core.transcripts.model import Turn


class Run:
    def __init__(self):
        self.turns = []

    def say(self, kind, text="", ref="", failed=False):
        number = len(self.turns)
        self.turns.append(Turn(f"t{number}", number, 0, kind, text, ref, failed))
        return self

    def user(self, text):
        return self.say("user", text)

    def assistant(self, text):
        return self.say("assistant", text)

    def bash(self, command, error=None):
        return self.say("command", command).outcome("result", error or "", failed=error is not None)

    def outcome(self, kind, text="", failed=False):
        return self.say(kind, text, self.turns[-1].id, failed)

    def found(self, subagent=False):
        return extract(self.turns, subagent=subagent)

    def said(self, subagent=False):
        return [(excerpt.kind, excerpt.text) for excerpt in self.found(subagent)]
