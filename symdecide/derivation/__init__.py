"""Steps as claims, the verifier that checks them, and the notes that hold them."""
