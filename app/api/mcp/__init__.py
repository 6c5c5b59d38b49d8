"""The Model Context Protocol, for language-model agents."""
