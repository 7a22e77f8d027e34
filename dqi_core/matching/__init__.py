"""M^R, M^L, M^E, WOR and alignment: pure functions of two parses."""
