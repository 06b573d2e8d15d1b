"""What the SDK returns. Each class has the fields of the proto message of the same name."""
