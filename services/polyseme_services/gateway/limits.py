"""The gateway's limits on calls and connections."""

MAX_CALLS_AT_ONCE = 128
"""The most calls that one gateway has under way in one lane."""
MAX_OPEN_STREAMS = 500
"""The most streams of health checks and reflection that may be open on one gateway."""
MAX_CALL_SECONDS = 900
"""How long a service may take to answer a call."""
MAX_CONNECTION_SECONDS = 600
"""The age at which a client is asked to connect anew."""
MAX_HEADER_SECONDS = 10
"""How long a caller may take to send a request's headers."""
MAX_SENDING_SECONDS = 60
"""How long a caller may take to send a request's body."""
