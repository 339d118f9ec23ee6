"""Associative memories."""

from nnstep.catalog import Subject
from nnstep.core.text import say

SUBJECT = Subject({"hopfield": {"Work": "hopfield.Hopfield"}}, [say("Associative memories", "联想记忆网络")])
