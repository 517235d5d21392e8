"""An agent's search finds nothing, though what it wants is there.

These rules run only if no other finding explains the empty result, and the first that applies
ends them. Those that give a hint are for `search` and `search_text`, and not for the hook.
"""
