"""What follows from the assumptions: identities, signs and sample points."""
