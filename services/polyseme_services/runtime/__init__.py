"""What every service runs on: the store, jobs, and Ray. It knows nothing of words or models."""

from polyseme_services.runtime.parser_lock import lock_parser

lock_parser()
