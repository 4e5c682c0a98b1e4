"""Thrust to rocThrust."""
