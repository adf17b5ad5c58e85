"""A repository that is on a team's server, and the server's side of each call to it.

A call names an operation and gives its arguments, so the server decides for each whether the token
may. No statement in Cypher is ever sent, apart from the user's own questions and rules.

The client is `handles`, `dispatch` and `transport`. The server is `serving`. `messages`, `rows`,
`notes` and `memos` hold what passes between them.
"""
