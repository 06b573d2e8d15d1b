"""The gRPC and HTTP front."""
