"""The words of a message, which are the same in its event and in the model's copy of it."""

from tesserae_core.transcripts.readers.codex import agents
from tesserae_core.transcripts.readers.codex.rollout import Line, Payload, blocks, text_of

_INJECTED = (
    *("# AGENTS.md", "<environment_context>", "<user_instructions>", "<turn_aborted>", agents.NOTIFICATION),
    *("<user_shell_command>", "<user_action>", "<skill>", "<hook_prompt", "<image", "</image>"),
)
_TOLD_TO_MODEL = (
    *("Warning: apply_patch was requested", "Warning: The maximum number of unified exec"),
    *("Warning: Your account was flagged", "Another language model started to solve"),
)
_REQUEST_IN_EDITOR_CONTEXT = "\n## My request for Codex:"
_HIDDEN_TAGS = ("oai-mem-citation", "proposed_plan")


def payload_of(line: Line) -> Payload:
    payload = line.payload
    return payload.item if payload.item and payload.type == "item_completed" else payload


def prompt(line: Line) -> str | None:
    """None if the user said nothing. An event with no words, such as a picture, is still a prompt."""
    payload, event = payload_of(line), line.type == "event_msg"
    if event:
        text = text_of(payload.message) or text_of(payload.content)
    else:
        text = "\n".join(filter(_is_typed, map(str.strip, blocks(payload.content))))
    text = agents.readable(text.split(_REQUEST_IN_EDITOR_CONTEXT, 1)[-1].strip())
    return None if text.startswith(_INJECTED) or not (text or event) else text


def shown(reply: str) -> str:
    """Without the markup that the harness takes out of a reply before it makes the event."""
    for tag in _HIDDEN_TAGS:
        before, _, rest = reply.partition(f"<{tag}>")
        if f"</{tag}>" in rest:
            reply = before + rest.rpartition(f"</{tag}>")[2].removeprefix("\n")
    return reply.strip()


def _is_typed(text: str) -> bool:
    wrapped = text.startswith("<") and text.endswith(">")
    return not wrapped and not text.startswith((*_INJECTED, *_TOLD_TO_MODEL))
