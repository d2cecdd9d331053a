"""Runs bots in confined processes. docs/sandbox.md explains how, and what that stops."""

from bots.sandbox.cores import pin_to_core
from bots.sandbox.owner import Sandbox, SandboxError
from bots.sandbox.selftest import SelfTest, self_test

__all__ = ["Sandbox", "SandboxError", "SelfTest", "pin_to_core", "self_test"]
