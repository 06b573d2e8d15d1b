"""This package tunes the English sense encoder. Its README gives the commands."""
