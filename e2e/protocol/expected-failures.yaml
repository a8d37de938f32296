# Checks that cannot apply to this server. An entry that passes fails the test, so the list stays minimal.
server:
  # Both need the suite's fixture tool `test_missing_capability`. No real tool needs a client capability.
  - server-stateless:sep-2575-server-rejects-undeclared-capability
  - server-stateless:sep-2575-missing-capability-http-400
  # Needs the fixture tool `test_streaming_elicitation`. The server answers in plain JSON and asks nothing.
  - server-stateless:sep-2575-http-server-no-independent-requests-on-stream
  # Needs the fixture tool `test_logging_tool`. The server sends no log notifications.
  - server-stateless:sep-2575-server-no-log-without-loglevel
  # Calls `prompts/list`, though the server has no prompts and does not declare that capability.
  - caching:sep-2549-prompts-list-caching-hints
