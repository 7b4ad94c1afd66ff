"""A reply's shape: the JSON schema that asks for it, and the check that it came."""

from functools import cache
from typing import TYPE_CHECKING, TypeVar

from tesserae_core.providers.llm import CallError, Schema

if TYPE_CHECKING:
    from pydantic import BaseModel

Shape = TypeVar("Shape", bound="BaseModel")


@cache
def schema_of(shape: "type[BaseModel]") -> Schema:
    """The subset that every provider takes: closed objects, all fields required, no refs and no limits."""
    schema = shape.model_json_schema()

    def plain(node: Schema) -> Schema:
        if "$ref" in node:
            node = schema["$defs"][node["$ref"].rpartition("/")[2]] | node
        kept = {word: node[word] for word in ("type", "enum", "description") if word in node}
        if "const" in node:
            kept["enum"] = [node["const"]]
        if "items" in node:
            kept["items"] = plain(node["items"])
        if "anyOf" in node:
            kept["anyOf"] = [plain(option) for option in node["anyOf"]]
        if "properties" in node:
            fields = {name: plain(field) for name, field in node["properties"].items()}
            kept |= {"properties": fields, "required": list(fields), "additionalProperties": False}
        return kept

    return plain(schema)


def parse(text: str, shape: type[Shape]) -> Shape:
    """Where a server ignores the schema, its model may think aloud first or fence the object."""
    from pydantic import ValidationError

    if text.lstrip().startswith("<think>"):
        text = text.partition("</think>")[2]
    try:
        return shape.model_validate_json(text[max(text.find("{"), 0) : text.rfind("}") + 1])
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"])) or "the whole"
        raise CallError(f"The reply is not the JSON that was asked for ({place}: {first['msg']}).") from error
