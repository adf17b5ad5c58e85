"""Reads text with a language model, through pydantic-ai. No other module imports that."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from quoth import extras
from quoth.extract import prompts
from quoth.extract.method import Call, Findings, Hopeless, digest, event_loop
from quoth.model.errors import InvalidInput, MissingExtra, QuothError, Unavailable
from quoth.model.schema import Schema

if TYPE_CHECKING:
    from pydantic_ai import Agent
    from pydantic_ai.models import Model

_BAD_ANSWERS = 2
"""How often a model is asked again after an answer that is not the JSON that was asked for."""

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
        shown = _SHOW_SCHEMA + json.dumps(shape, ensure_ascii=False)
        output: Any = pydantic_ai.StructuredDict(shape, "statements")
        if model.system in _CONSTRAINED and model.profile.get("supports_json_schema_output"):
            # A template would be a second system message, which some local models do not accept.
            output = pydantic_ai.NativeOutput(output, template=False)
            instructions += shown
        agent: Agent[None, Any] = pydantic_ai.Agent(
            model,
            output_type=output,
            instructions=instructions,
            retries=_BAD_ANSWERS,
            model_settings={"timeout": self._timeout, "max_retries": self._retries},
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
        from pydantic_ai import AgentRunError, RunUsage

        used = RunUsage()
        # `timeout` bounds each wait for data. This also ends an answer that trickles for ever.
        deadline = (self._timeout + 60) * (self._retries + 1)
        try:
            result = await agent.run(
                prompts.message(call.part), usage=used, model_settings={"request_timeout": deadline}
            )
        except AgentRunError as error:
            if hopeless := self._hopeless(error):
                raise Hopeless from hopeless
            raise InvalidInput(self._explained(error)) from None
        finally:
            call.used.update(input_tokens=used.input_tokens, output_tokens=used.output_tokens)
        entries = result.output["statements"]
        return [prompts.statement(each, self._schema, call.part.text) for each in entries]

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
            case exceptions.OutputRetriesExceeded():
                return f"{_BAD_ANSWERS + 1} answers in a row were not the JSON that was asked for."
            case exceptions.ModelHTTPError(status_code=status, body=body):
                said = body.get("message", body) if isinstance(body, dict) else body
                said = said if isinstance(said, str) else json.dumps(said, default=str)
                return f"The provider answered with status {status}: {said}"
        return str(error)
