"""The gateway: the gRPC and HTTP servers that check each call and pass it to its service."""
