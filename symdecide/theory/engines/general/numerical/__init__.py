"""Error rates by numerical integration, for the problems that exact methods do not reach."""
