"""Refuses a model's response unless it is whole. Importing this imports pydantic-ai."""

from collections import Counter
from dataclasses import dataclass, replace
from typing import Any

from pydantic_ai import ModelRequest, ModelResponse, RunContext, ToolCallPart, UserPromptPart
from pydantic_ai.capabilities import AbstractCapability
from pydantic_ai.models import ModelRequestContext
from pydantic_ai.models.openai import OpenAIChatModel

from quoth.model.errors import InvalidInput

_UNFINISHED = {
    "length": "The answer was cut short at the model's limit of tokens. Lower --chunk-size.",
    "content_filter": "The model refused to answer, or its provider's filter stopped it.",
    "error": "The provider ended the answer with an error.",
}

_PADDING = " 1 2 3 4 5 6 7 8 9" * 4


@dataclass
class WholeResponses(AbstractCapability[None]):
    """Sees each response before pydantic-ai, which would accept any that parses.

    `used` gathers the tokens, which a refused response costs too.
    """

    used: Counter[str]

    async def after_model_request(
        self,
        ctx: RunContext[None],
        *,
        request_context: ModelRequestContext,
        response: ModelResponse,
    ) -> ModelResponse:
        self._count(response)
        if await self._prompt_was_cut(request_context, response.usage.input_tokens):
            raise InvalidInput(
                f"The server cut the prompt to {response.usage.input_tokens:,} tokens, so the "
                "model did not see all of it. Give the server a longer context (for Ollama, set "
                "OLLAMA_CONTEXT_LENGTH), or lower --chunk-size."
            )
        if fault := _UNFINISHED.get(response.finish_reason or ""):
            raise InvalidInput(fault)
        return _with_one_tool_call(response)

    def _count(self, response: ModelResponse) -> None:
        usage = response.usage
        self.used.update(input_tokens=usage.input_tokens, output_tokens=usage.output_tokens)

    async def _prompt_was_cut(self, request: ModelRequestContext, tokens: int) -> bool:
        """Ollama cuts a prompt to fit its context, and only the count of tokens shows it.

        A round count, or one too low for the text, may be chance. So the prompt is sent again with
        more words: if the count does not rise, the context is full.
        """
        if not isinstance(request.model, OpenAIChatModel):
            return False
        *earlier, last = request.messages
        before = (each.usage.input_tokens for each in earlier if isinstance(each, ModelResponse))
        if 0 < tokens < max(before, default=0):
            # A conversation only grows, so the server has dropped its first messages.
            return True
        if tokens < 1_000:
            return False
        assert isinstance(last, ModelRequest)
        asked = [part for each in request.messages for part in each.parts]
        size = sum(len(part.content) for part in asked if isinstance(part, UserPromptPart))
        is_round = any(min(tokens % step, -tokens % step) <= 4 for step in (1_000, 1_024))
        if not is_round and size + len(last.instructions or "") < 6 * tokens:
            return False
        padded = [
            replace(part, content=f"{part.content}{_PADDING}")
            if isinstance(part, UserPromptPart)
            else part
            for part in last.parts
        ]
        if padded == list(last.parts):
            return False
        settings: Any = {**(request.model_settings or {}), "max_tokens": 16, "max_retries": 2}
        probe = await request.model.request(
            [*earlier, replace(last, parts=padded)], settings, request.model_request_parameters
        )
        self._count(probe)
        return 0 < probe.usage.input_tokens <= tokens


def _with_one_tool_call(response: ModelResponse) -> ModelResponse:
    """pydantic-ai keeps only the first of several calls, so their statements are put into one."""
    calls = response.tool_calls
    if len(calls) < 2:
        return response
    others = [part for part in response.parts if not isinstance(part, ToolCallPart)]
    statements: list[Any] = []
    for call in calls:
        if not isinstance(given := call.args_as_dict().get("statements"), list):
            # Alone, the bad call has the model asked again.
            return replace(response, parts=[*others, call])
        statements += given
    return replace(response, parts=[*others, replace(calls[0], args={"statements": statements})])
