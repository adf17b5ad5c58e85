"""Named tokens: who may call a server, in which role, and on which graphs.

Creating and revoking a token are system claims in the graph `quoth.tokens`, which no server
serves. Only a hash of each secret is stored.
"""

from quoth.api import Role
from quoth.tokens.register import create_token, list_tokens, revoke_token
from quoth.tokens.values import NewToken, Token

__all__ = ["NewToken", "Role", "Token", "create_token", "list_tokens", "revoke_token"]
