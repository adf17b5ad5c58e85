"""Reads text with a language model, through pydantic-ai."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from quoth import extras
from quoth.extract import prompts
from quoth.extract.entries import EntryReader, says_the_same
from quoth.extract.method import Call, Findings, Hopeless, digest, event_loop
from quoth.extract.placing import MISQUOTED
from quoth.model.errors import InvalidInput, MissingExtra, QuothError, Unavailable
from quoth.model.schema import Schema
from quoth.model.statement import Statement

if TYPE_CHECKING:
    from pydantic_ai import Agent, AgentRunResult, ModelMessage
    from pydantic_ai.models import Model

_BAD_ANSWERS = 2
"""How often a model is asked again after an answer that is not the JSON that was asked for."""

_LONGEST_PAUSE = 60.0
"""Seconds before a retry. A provider that asks for a longer pause is not tried again."""

_CONSTRAINED = ("ollama", "vllm")
"""Servers that can hold a model to a JSON Schema as it writes. Small models seldom call tools."""

_SHOW_SCHEMA = "\n\nAnswer with one JSON object that fits this schema:\n"


class LanguageModel:
    """Nothing is imported, and no key is needed, until there is a document to read."""

    def __init__(
        self, model: "str | Model", schema: Schema, prompt: str | None, timeout: float, retries: int
    ) -> None:
        extras.require("extract", "Extracting with a model")
        if not schema.predicates:
            raise InvalidInput(f"Schema {schema.version} has no predicates to ask a model for.")
        self._given, self._schema, self._timeout, self._retries = model, schema, timeout, retries
        self._entries = EntryReader(schema)
        self._instructions = prompts.instructions(schema, prompt)
        self.model = model if isinstance(model, str) else model.model_id
        # Only the user's own words count: a new release of quoth must not have all read again.
        self.prompt = digest((prompt or "").strip())
        self.details = {"model": self.model, "prompt": self._instructions}

    @contextmanager
    def opened(self) -> Iterator[Callable[[Call], Findings]]:
        agent = self._agent()
        with event_loop() as wait_for:
            wait_for(agent.__aenter__())
            try:
                yield lambda call: wait_for(self._read(agent, call))
            finally:
                wait_for(agent.__aexit__(None, None, None))

    def _agent(self) -> "Agent[None, Any]":
        import pydantic_ai
        from pydantic_ai.capabilities import RetryOnModelErrors
        from pydantic_ai.models import infer_model

        # Its welcome would break into the progress bar, and goes on to look for updates online.
        pydantic_ai.BANNER_ENABLED = False
        try:
            model = infer_model(self._given)
        except pydantic_ai.UserError as error:
            advice = "" if ":" in self.model else " Name it as provider:model, as in ollama:qwen3."
            raise InvalidInput(f"{str(error).splitlines()[0].rstrip('.')}.{advice}") from None
        except ImportError as error:
            raise MissingExtra(str(error)) from None
        shape, instructions = prompts.output_type(self._schema), self._instructions
        statements = pydantic_ai.StructuredDict(shape, "statements")
        output: Any
        if model.system in _CONSTRAINED and model.profile.get("supports_json_schema_output"):
            # A template would be a second system message, which some local models do not accept.
            output = pydantic_ai.NativeOutput(statements, template=False)
            instructions += _SHOW_SCHEMA + json.dumps(shape, ensure_ascii=False)
        else:
            # Left to choose, pydantic-ai gives Claude a strict schema. That cannot hold a value of
            # any type, and closes an object that takes any field.
            output = pydantic_ai.ToolOutput(statements, strict=False)
        agent: Agent[None, Any] = pydantic_ai.Agent(
            model,
            output_type=output,
            instructions=instructions,
            retries=_BAD_ANSWERS,
            model_settings={
                "timeout": self._timeout,
                # `timeout` bounds each wait for data. This ends an answer that trickles for ever.
                "request_timeout": (self._timeout + _LONGEST_PAUSE) * (self._retries + 1),
            },
            # The providers' own clients do not retry an error inside a stream, or an empty reply.
            capabilities=[
                RetryOnModelErrors(
                    max_attempts=self._retries + 1, initial_delay=0.5, max_delay=_LONGEST_PAUSE
                )
            ],
            name="quoth",
            deps_type=type(None),
        )

        @agent.output_validator
        def has_statements(answer: Any) -> Any:
            if not isinstance(answer.get("statements"), list):
                raise pydantic_ai.ModelRetry('The answer must hold a list named "statements".')
            return answer

        return agent

    async def _read(self, agent: "Agent[None, Any]", call: Call) -> Findings:
        """Ask for the chunk's statements, and once more for those whose quotes are not in it."""
        first = await self._ask(agent, call, prompts.message(call.chunk), [])
        entries = first.output["statements"]
        found = [self._entries.statement(entry, call.chunk) for entry in entries]
        misquoted = [n for n, each in enumerate(found) if getattr(each, "code", None) == MISQUOTED]
        if misquoted:
            question = prompts.requote([entries[n] for n in misquoted])
            second = await self._ask(agent, call, question, first.all_messages())
            for entry in second.output["statements"]:
                mended = self._entries.statement(entry, call.chunk)
                for n in misquoted:
                    if isinstance(mended, Statement) and says_the_same(entry, entries[n]):
                        found[n] = self._entries.statement(
                            {**entries[n], "quote": mended.quote}, call.chunk
                        )
        return found

    async def _ask(
        self, agent: "Agent[None, Any]", call: Call, question: str, earlier: "list[ModelMessage]"
    ) -> "AgentRunResult[Any]":
        from pydantic_ai import AgentRunError

        from quoth.extract.responses import WholeResponses

        try:
            checks = [WholeResponses(call.used)]
            return await agent.run(question, message_history=earlier, capabilities=checks)
        except AgentRunError as error:
            if hopeless := self._hopeless(error):
                raise Hopeless from hopeless
            raise InvalidInput(self._explained(error)) from None

    def _hopeless(self, error: Exception) -> QuothError | None:
        """These end up in the run, so they leave out the provider's words, which may hold a key."""
        from pydantic_ai import exceptions

        status = getattr(error, "status_code", None)
        match error:
            case exceptions.ModelAuthenticationError():
                return InvalidInput(
                    f"The provider of {self.model} refused its key (status {status}). "
                    "Check the key in your environment, and that it may use this model."
                )
            case exceptions.ModelNotFoundError() if not self._is_about_the_model(error):
                return InvalidInput(
                    f"The server of {self.model} has nothing at that address (status {status}). "
                    "Check the base address in your environment: OpenAI's protocol usually needs "
                    "/v1 at its end, and Anthropic's must not have it."
                )
            case exceptions.ModelNotFoundError():
                return InvalidInput(f"The provider has no model {self.model}. Check its name.")
            case exceptions.ModelQuotaExceededError():
                return InvalidInput(f"The quota or credit for {self.model} has run out.")
            case exceptions.ModelConnectionError(phase="connect"):
                return Unavailable(
                    f"The server of {self.model} cannot be reached. "
                    "Check that it is running, and its address in your environment."
                )
        return None

    def _is_about_the_model(self, error: Exception) -> bool:
        """A wrong address and a wrong model both give status 404. Only the words differ."""
        said = str(getattr(error, "body", "model")).lower()
        return "model" in said or self.model.partition(":")[2].lower() in said

    def _explained(self, error: Exception) -> str:
        from pydantic_ai import exceptions

        match error:
            case exceptions.ModelTimeoutError() | exceptions.ModelRequestTimeout():
                return f"No answer came within {self._timeout:g} seconds. Raise --timeout."
            case exceptions.ModelRateLimitError():
                return "The provider limits the rate of calls. Lower --parallel."
            case (
                exceptions.ModelContextWindowExceededError() | exceptions.OutputTokenLimitExceeded()
            ):
                return "The text or its answer is too long for the model. Lower --chunk-size."
            case exceptions.ModelEmptyResponseError():
                return "The provider sent an empty reply."
            case exceptions.OutputRetriesExceeded():
                return f"{_BAD_ANSWERS + 1} answers in a row were not the JSON that was asked for."
            case exceptions.ModelHTTPError(status_code=status, body=body):
                said = body.get("message", body) if isinstance(body, dict) else body
                said = said if isinstance(said, str) else json.dumps(said, default=str)
                return f"The provider answered with status {status}: {said}"
        return str(error)
